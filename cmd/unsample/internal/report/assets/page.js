/** @typedef {{group: string, html: string, people: People | null}} View */

/**
 * Names a group in a sentence.
 * @param {string} name
 */
function groupTitle(name) {
  return /^group\b/i.test(name) ? name : `group ${name}`;
}

/**
 * Reads what the page shows of each group. That of a large page is compressed.
 * @returns {View[]}
 */
function readViews() {
  const { type, text } = part(document, "#views", HTMLScriptElement);
  const json = type === "application/json" ? text : fflate.strFromU8(fflate.gunzipSync(fflate.strToU8(atob(text), true)));
  /** @type {{group: string, html: string, people: PeopleData | null}[]} */
  const views = JSON.parse(json);
  views[0].html = part(document, "#view", HTMLElement).innerHTML;
  return views.map((view) => ({ ...view, people: view.people && new People(view.group, view.people) }));
}

/** @param {Element} quote */
function showQuote(quote) {
  const button = part(quote, ".copy", HTMLButtonElement);
  const text = part(quote, "blockquote", HTMLElement);
  button.onclick = () => {
    getSelection()?.selectAllChildren(text);
    navigator.clipboard.writeText(text.textContent ?? "")
      .then(() => (button.textContent = "Copied"), () => (button.textContent = "Selected: press Ctrl+C"));
  };
}

/**
 * Draws the charts in a part of the page, and connects its buttons.
 * @param {Element} root
 * @param {string} group
 */
function showPanels(root, group) {
  for (const figure of root.querySelectorAll(".chart")) showChart(figure, group);
  root.querySelectorAll(".quote").forEach(showQuote);
}

/** Keeps the page in step with its address. */
class Report {
  constructor() {
    this.views = readViews();
    /** @type {View | null} */
    this.view = null;
    /** @type {NetworkFigure | null} */
    this.network = null;
    this.node = "";
    this.picker = maybe(document, "#group", HTMLSelectElement);
    this.search = maybe(document, "#search", HTMLElement);
  }

  start() {
    const { picker, search } = this;
    picker?.addEventListener("change", () => go({ group: picker.value, node: "" }));
    if (search) connectSearch(search, this.views.flatMap((view) => view.people ?? []), () => this.searched());
    document.addEventListener("click", followLink);
    addEventListener("hashchange", () => this.follow());
    addEventListener("resize", refitFigures);
    addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((details) => (details.open = true)));
    this.follow();
    showPanels(part(document, "#shared", HTMLElement), "");
  }

  /** Returns the people of the chosen group, or of all groups if none is chosen. */
  searched() {
    return (this.view?.group ? [this.view] : this.views).flatMap((view) => view.people ?? []);
  }

  follow() {
    const { group = "", node = "" } = currentAddress();
    const at = indexOfName(this.views.map((view) => view.group), group);
    const view = this.views[Math.max(at, 0)];
    const moved = view !== this.view || node !== this.node;
    if (view !== this.view) this.showView(view);
    this.node = node;
    part(document, "#notice", HTMLElement).textContent = at < 0 ? `This page has no group “${group}”.` : "";
    if (this.picker) this.picker.value = view.group;

    const matches = (at < 0 || node === "" ? [] : this.searched())
      .map((people) => ({ people, person: indexOfName(people.data.ids, node) })).filter(({ person }) => person >= 0);
    if (matches.length === 1 && matches[0].people !== view.people) {
      go(matches[0].people.address(matches[0].person), "replaceState");
      return;
    }
    this.network?.choose(matches[0]?.person ?? -1);
    this.showPerson(matches, moved);
  }

  /** @param {View} view */
  showView(view) {
    const root = part(document, "#view", HTMLElement);
    if (this.view) scrollTo(0, 0);
    this.view = view;
    root.innerHTML = view.html; // the command made it, and escaped all text in it
    showPanels(root, view.group);
    const [figure, ties] = [root.querySelector(".network"), root.querySelector(".ties")];
    this.network = figure && view.people && new NetworkFigure(figure, view.people);
    if (ties && view.people) showTies(ties, view.people);
  }

  /**
   * @param {Match[]} matches those who have the id in the address
   * @param {boolean} moved whether the address names someone new
   */
  showPerson(matches, moved) {
    const section = part(document, "#person", HTMLElement);
    if (this.search) {
      part(this.search, "input", HTMLInputElement).value = this.node;
      part(this.search, ".results", HTMLElement).hidden = true;
    }
    section.hidden = this.node === "";
    if (section.hidden) return section.replaceChildren();
    if (matches.length === 1) {
      section.replaceChildren(part(document, "#person-template", HTMLTemplateElement).content.cloneNode(true));
      new PersonView(matches[0].people, matches[0].person).fill(section);
      part(section, ".close", HTMLButtonElement).onclick = () => {
        go({ node: "" });
        this.search?.querySelector("input")?.focus();
      };
    } else {
      const text = matches.length > 1 ? `The id “${this.node}” is in several groups.`
        : nobodyFound(this.searched(), this.node);
      section.replaceChildren(make("p", {}, [text]), make("ul", {}, matches.map(matchItem)));
    }
    if (moved) jumpTo(section);
  }
}

/** @param {HTMLElement} section */
function jumpTo(section) {
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

/**
 * Follows a link within the page, keeping the parts of the address that it does not name.
 * @param {MouseEvent} event
 */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const target = link.getAttribute("href")?.slice(1) ?? "";
  const section = document.getElementById(target);
  if (section) return jumpTo(section);
  const named = new URLSearchParams(target);
  go({ group: named.get("group") ?? "", node: named.get("node") ?? "" });
  if (named.has("node")) jumpTo(part(document, "#person", HTMLElement));
}
