// What takes a search of the tree comes after the page. Without this script, its link loads the whole page.
const later = [...document.querySelectorAll("[data-later]")]

async function fill() {
  let whole
  try {
    const response = await fetch(later[0].dataset.later)
    whole = new DOMParser().parseFromString(await response.text(), "text/html")
  } catch {
    // Said below.
  }
  for (const part of later) {
    const found = whole?.getElementById(part.id)
    if (found) part.replaceWith(found)
    else part.querySelector("[data-failed]").hidden = false
  }
}

if (later.length) fill()
