// What is typed and not yet sent outlives a load of the same page: after another form is saved, or after a refusal.
const TYPED = "hardwon-typed"

function thisPage() {
  const query = new URLSearchParams(location.search)
  query.delete("project") // A server adds it to an address that lacks it.
  query.sort()
  return `${document.querySelector(".brand").textContent} ${location.pathname}?${query}`
}

const isBox = (field) => field.type === "checkbox" || field.type === "radio"
const valueOf = (field) => (isBox(field) ? field.checked : field.value)

function servedValueOf(field) {
  if (isBox(field)) return field.defaultChecked
  if (field.options) return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value
  return field.defaultValue
}

// By a key that finds each again on the next load. Of a form's hidden fields, only its stamps differ then.
function editableFields() {
  const found = new Map()
  for (const form of document.querySelectorAll("main form[method=post]:not([aria-busy])")) {
    const hidden = [...form.querySelectorAll("[type=hidden]:not([name^=seen])")].map((field) => field.value)
    for (const field of form.querySelectorAll("textarea, select, input:not([type=hidden], [type=password])")) {
      found.set(JSON.stringify([form.getAttribute("action"), hidden, field.name, isBox(field) && field.value]), field)
    }
  }
  return found
}

function keepTyped() {
  const fields = [...editableFields()]
    .map(([key, field]) => ({ key, typed: valueOf(field), served: servedValueOf(field) }))
    .filter(({ typed, served }) => typed !== served)
  if (fields.length) sessionStorage.setItem(TYPED, JSON.stringify({ page: thisPage(), fields }))
}

// Someone else's change must be read, not typed over unseen.
function showBeside(field, typed) {
  const notice = Object.assign(document.createElement("div"), { className: "notice warn" })
  notice.append("This has changed since. You had typed:", Object.assign(document.createElement("pre"), { textContent: typed }))
  const place = field.closest("label") ?? field
  place.after(notice)
}

function restoreTyped() {
  const kept = JSON.parse(sessionStorage.getItem(TYPED))
  sessionStorage.removeItem(TYPED)
  if (kept?.page !== thisPage()) return
  const fields = editableFields()
  for (const { key, typed, served } of kept.fields) {
    const field = fields.get(key)
    if (!field || servedValueOf(field) === typed) continue
    if (servedValueOf(field) !== served) showBeside(field, typed)
    else if (isBox(field)) field.checked = typed
    else field.value = typed
    field.closest("details")?.setAttribute("open", "")
  }
}

addEventListener("pagehide", keepTyped)
restoreTyped()
