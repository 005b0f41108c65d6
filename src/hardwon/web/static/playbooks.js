// While a run is queued or running, keeps its part of the page current.
async function followRuns() {
  const shown = document.querySelector("#live[data-active]")
  if (!shown) return
  if (!document.hidden && !shown.querySelector("[aria-busy], [data-error]") && getSelection().isCollapsed) {
    try {
      const text = await (await fetch(location.href)).text()
      const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("live")
      if (!fresh) return location.reload() // The page says what went wrong.
      if (!fresh.isEqualNode(shown)) {
        const controls = (part) => [...part.querySelectorAll("a, button")]
        const focused = controls(shown).find((each) => each === document.activeElement)
        shown.replaceWith(fresh)
        controls(fresh).find((each) => each.isEqualNode(focused ?? null))?.focus({ preventScroll: true })
      }
    } catch {
      const textContent = "The server did not answer, so this no longer updates. Runs go on without it."
      return shown.before(Object.assign(document.createElement("p"), { className: "notice warn", role: "alert", textContent }))
    }
  }
  setTimeout(followRuns, 2000)
}

setTimeout(followRuns, 1000)
