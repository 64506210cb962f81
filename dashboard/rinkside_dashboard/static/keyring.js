// A key arrives after the # of a scanned link. It is kept, so that a reload needs no new scan.
export function keyFor(name) {
  if (location.hash.length > 1) {
    localStorage.setItem(`key ${name}`, location.hash.slice(1));
    history.replaceState(null, "", location.pathname + location.search);
  }
  return localStorage.getItem(`key ${name}`) ?? "";
}

addEventListener("hashchange", () => location.reload());
