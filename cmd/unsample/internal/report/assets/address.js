// The address holds all that is chosen, so that Back, a reload and a copied link show the same thing.

/** @typedef {{group?: string, node?: string, colour?: string}} Address */

/** @returns {Address} */
function currentAddress() {
  // A plus sign is itself, as in a phone number.
  const found = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  return { group: found.get("group") ?? "", node: found.get("node") ?? "", colour: found.get("colour") ?? "" };
}

/**
 * Returns the link to the current address with some parts changed. An empty part is left out.
 * @param {Address} changes
 */
function linkTo(changes) {
  const parts = Object.entries({ ...currentAddress(), ...changes }).filter(([, value]) => value);
  return `#${parts.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&")}`;
}

/**
 * Goes to another address, without the jump that following a link would make.
 * @param {Address} changes
 * @param {"pushState" | "replaceState"} how
 */
function go(changes, how = "pushState") {
  const link = linkTo(changes);
  // In a notebook's frame, a link that is only a hash would lead to the notebook.
  history[link === location.hash ? "replaceState" : how](null, "", location.href.split("#")[0] + link);
  dispatchEvent(new Event("hashchange"));
}

/**
 * Finds a part of the address in a list. Some programs write a space as a plus sign.
 * @param {string[]} names
 * @param {string} name
 */
function indexOfName(names, name) {
  return names.includes(name) ? names.indexOf(name) : names.indexOf(name.replaceAll("+", " "));
}
