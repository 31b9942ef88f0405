/** @typedef {{people: People, person: number}} Match */

/**
 * Returns text as a search compares it: in lower case, without accents or spare spaces.
 * @param {string} text
 */
function folded(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/\s+/g, " ").trim();
}

/**
 * Finds people, the best match first: the very id, the id but for case, a whole name or word, and then part of a name.
 * Parts of ids are searched only if nothing else matches, so that 7 does not find 17 and 70.
 * @param {People[]} groups
 * @param {string} query
 * @returns {Match[]}
 */
function findPeople(groups, query) {
  const wanted = folded(query);
  const words = wanted.split(" ");
  const partOfID = 4;
  /** @type {(id: string, name: string) => number} */
  const rankOf = (id, name) => {
    const [plainID, plainName] = [folded(id), folded(name)];
    const whole = `${plainID} ${plainName}`.split(" ");
    return [
      id === query.trim(),
      plainID === wanted,
      words.every((word) => whole.includes(word)),
      words.every((word) => plainName.includes(word)),
      plainID.includes(wanted),
    ].indexOf(true);
  };
  const found = groups.flatMap((people) => people.data.ids
    .map((id, person) => ({ people, person, rank: rankOf(id, people.data.names[person] ?? "") }))
    .filter(({ rank }) => rank >= 0 && wanted !== ""));
  const better = found.filter(({ rank }) => rank < partOfID);
  return d3.sort(better.length > 0 ? better : found, ({ rank }) => rank);
}

/** @param {Match} match */
function matchItem({ people, person }) {
  const link = people.link(person);
  const details = [people.role(person).name, people.group && groupTitle(people.group)].filter(Boolean);
  link.append(" ", make("small", {}, [details.join(", ")]));
  return make("li", {}, [link]);
}

/**
 * Says that a search or an address found nobody, and who is in the page if not everyone is.
 * @param {People[]} groups
 * @param {string} query
 */
function nobodyFound(groups, query) {
  const where = groups.length === 1 && groups[0].group ? ` in ${groupTitle(groups[0].group)}` : "";
  return `Nobody${where} matches “${query}”. ${groups.find(({ data }) => data.limit)?.data.limit ?? ""}`;
}

/**
 * @param {HTMLElement} root
 * @param {People[]} everyone
 * @param {() => People[]} chosen the groups to search first
 */
function connectSearch(root, everyone, chosen) {
  const mostShown = 12;
  const box = part(root, "input", HTMLInputElement);
  const results = part(root, ".results", HTMLElement);
  const search = () => {
    let found = findPeople(chosen(), box.value);
    if (found.length === 0 && chosen().length < everyone.length) found = findPeople(everyone, box.value);
    const more = found.length > mostShown ? `; the first ${mostShown} are shown` : "";
    part(results, "ul", HTMLElement).replaceChildren(...found.slice(0, mostShown).map(matchItem));
    part(results, "output", HTMLOutputElement).value =
      found.length === 0 ? nobodyFound(everyone, box.value) : `${counted(found.length, "match", "matches")}${more}.`;
    results.hidden = box.value.trim() === "";
  };
  box.oninput = search;
  box.onfocus = () => box.select();
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    search();
    results.querySelector("a")?.click();
  };
  root.onkeydown = (event) => {
    const stops = [box, ...results.querySelectorAll("a")];
    const here = stops.findIndex((stop) => stop === document.activeElement);
    const next = { ArrowDown: stops[here + 1], ArrowUp: stops[here - 1], Escape: box }[event.key];
    if (!next) return;
    event.preventDefault();
    results.hidden = event.key === "Escape";
    next.focus();
  };
  document.addEventListener("click", ({ target }) => {
    if (target !== box) results.hidden = true;
  });
}
