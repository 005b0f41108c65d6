// Every page works without this. It adds keys, errors beside their form, and the live count.
const all = (selector) => [...document.querySelectorAll(selector)]
const usable = (element) => !element.disabled && element.checkVisibility()

function showError(form, text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" })
  notice.dataset.error = ""
  text.split("`").forEach((part, at) => {
    notice.append(at % 2 ? Object.assign(document.createElement("code"), { textContent: part }) : part)
  })
  const place = form.querySelector("[data-errors]") ?? form
  place.append(notice)
  notice.scrollIntoView({ block: "nearest" })
}

// A form that is answered with a page, such as a preview, shows it here. So the history holds no post to send again.
function showPage(html) {
  const page = new DOMParser().parseFromString(html, "text/html")
  const styles = all("link[rel=stylesheet]").map((link) => link.href)
  for (const link of page.querySelectorAll("link[rel=stylesheet]")) {
    if (!styles.includes(link.href)) document.head.append(link)
  }
  document.title = page.title
  document.querySelector("main").replaceWith(page.querySelector("main"))
  document.querySelector("main").focus()
}

function goTo(address) {
  const samePage = address.split("#")[0] === location.pathname + location.search
  if (samePage) location.reload()
  else location.assign(address)
}

// The second click of a double click may land on the next page, whose card nobody has read.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.form) event.preventDefault()
})

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event
  // A field may be named `method` or `action`, and would hide the property.
  const attribute = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name)
  if (attribute("method") !== "post") return
  event.preventDefault()
  if (form.ariaBusy || (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm))) return
  const body = new URLSearchParams(new FormData(form, submitter))
  form.querySelector("[data-error]")?.remove()
  form.ariaBusy = "true" // It stays so until the next page has come.
  try {
    const response = await fetch(attribute("action"), { method: "POST", body, headers: { "X-Hardwon": "form" } })
    const type = response.headers.get("Content-Type") ?? ""
    if (response.redirected) return goTo(response.url)
    if (response.ok && type.includes("html")) return showPage(await response.text())
    if (type.includes("json")) {
      const answer = await response.json()
      if (answer.go) return goTo(answer.go)
      showError(form, `${answer.error.problem} ${answer.error.next_action}`)
    } else {
      showError(form, await response.text())
    }
  } catch {
    const hint = document.querySelector("form.who") ? "" : " Is `hardwon ui` running?"
    showError(form, "The server did not answer, and what you typed is still here." + hint)
  }
  form.ariaBusy = null
})

// Coming back to a page that was left while sending.
addEventListener("pageshow", () => all("form[aria-busy]").forEach((form) => (form.ariaBusy = null)))

document.addEventListener("change", ({ target }) => {
  if (target.matches(".filters select")) target.form.requestSubmit()
})

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]")
  if (opener) document.getElementById(opener.dataset.opens).showModal()
  target.closest("[data-closes]")?.closest(".said").remove()
  if (target.closest("[data-theme-switch]")) {
    const root = document.documentElement
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches
    localStorage.theme = root.dataset.theme = dark ? "light" : "dark"
  }
})

function moveRow(step) {
  const rows = all("main :is(tbody tr, [data-row])").filter((row) => row.querySelector("a[href]"))
  const at = rows.findIndex((row) => row.contains(document.activeElement))
  rows[Math.max(0, Math.min(rows.length - 1, at + step))]?.querySelector("a[href]").focus()
}

let going = false
document.addEventListener("keydown", (event) => {
  const { key, target } = event
  if (target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
    if (key === "Escape") target.blur()
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.form?.querySelector("button:not([type])")?.click()
    return
  }
  // A key that is held down must not decide one card after another.
  const repeats = event.repeat && key !== "j" && key !== "k"
  if (repeats || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return
  const wasGoing = going
  going = !wasGoing && key === "g"
  const control = all(wasGoing ? "[data-go]" : "[data-key]").find(
    (each) => (wasGoing ? each.dataset.go : each.dataset.key) === key && usable(each),
  )
  if (control) control.click()
  else if (key === "/") document.querySelector("main input[type=search]")?.focus()
  else if (!wasGoing && (key === "j" || key === "k")) moveRow(key === "j" ? 1 : -1)
  else return
  event.preventDefault()
})

const poll = setInterval(async () => {
  if (document.hidden) return
  try {
    const { waiting } = await (await fetch(new URL("waiting", document.querySelector(".brand").href))).json()
    for (const count of all("[data-waiting]")) Object.assign(count, { textContent: waiting, hidden: !waiting })
  } catch {
    clearInterval(poll) // The server has stopped.
  }
}, 4000)
