// Each card is a page of its own, so this carries the list's place and its ticks from one to the next.
const PLACE = `hardwon-inbox ${document.querySelector(".brand").textContent}`

function keepPlace(queue) {
  const boxes = [...queue.querySelectorAll("[name=id]")]
  const tickAll = document.querySelector("[data-tick-all]")
  const { top = 0, ticked = [] } = JSON.parse(sessionStorage.getItem(PLACE)) ?? {}
  for (const box of boxes) box.checked = ticked.includes(box.value)

  // Only the list scrolls, and no further than it takes to show the open row with its neighbours.
  const row = queue.querySelector(".current")
  queue.scrollTop = top
  if (row) {
    const first = row.previousElementSibling ?? row
    const last = row.nextElementSibling ?? row
    const least = last.offsetTop + last.offsetHeight - queue.clientHeight
    queue.scrollTop = Math.min(Math.max(top, least), first.offsetTop)
  }

  function showTicks() {
    if (!tickAll) return
    tickAll.checked = boxes.every((box) => box.checked)
    tickAll.indeterminate = !tickAll.checked && boxes.some((box) => box.checked)
  }
  showTicks()
  queue.addEventListener("change", showTicks)
  tickAll?.addEventListener("change", () => boxes.forEach((box) => (box.checked = tickAll.checked)))

  addEventListener("pagehide", () => {
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value)
    sessionStorage.setItem(PLACE, JSON.stringify({ top: queue.scrollTop, ticked }))
  })
}

document.querySelectorAll(".queue").forEach(keepPlace)
