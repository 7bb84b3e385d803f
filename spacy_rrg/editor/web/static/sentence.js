// The sentence on the desk: showing it, and saving each change to it.

import { clearRefusal } from "./actions.js";
import { $, chip, make } from "./dom.js";
import { Figure, tokensUnder } from "./figure.js";
import { saveNotes, showNotes } from "./notes.js";
import { call, refreshState, state } from "./server.js";
import { isTypedAhead, saving } from "./turns.js";
import { meaning } from "./vocabulary.js";

export const figure = new Figure($("canvas"));

export const desk = {
  view: null, // the server's account of the sentence
  drawn: false, // whether it is one of the queue's random ones
  outdated: false, // whether the server has a newer tree, which the person has not asked to see
  replaced: 0, // when its tree was last replaced unasked
  selected: 0,
  marked: [],
  style: "treebank",
};

const listeners = [];

/** `listener` runs whenever a sentence is shown, or shown again. */
export const whenShown = (listener) => listeners.push(listener);

const fetchView = (id) => call("sentence", { id, style: desk.style });

/** Show a sentence. Gives false, and shows none, if the corpus lacks it. */
export async function open(id, drawn = desk.drawn) {
  await saveNotes();
  const view = id === undefined ? null : await fetchView(id);
  desk.drawn = drawn;
  show(view);
  return Boolean(view);
}

/** Whether the person has begun something that refers to the nodes on the screen. */
const isAtWork = () =>
  !$("trees").hidden &&
  (desk.selected ||
    desk.marked.length ||
    isTypedAhead() ||
    document.querySelector("#picker[open], #parses[open], #trees:is(.moving, .dragging)"));

/**
 * Catch up with a change that the person did not make here. A tree that they are at work on stays,
 * and their steps are done on it. Gives false if the sentence has left the corpus and the desk.
 */
export async function catchUp() {
  await saveNotes();
  if (!desk.view) return false;
  const view = await fetchView(desk.view.id);
  const differs = view?.tree !== desk.view.tree;
  if (differs && isAtWork()) {
    desk.outdated = true;
    for (const listener of listeners) listener();
    return true;
  }
  if (differs && !$("trees").hidden) desk.replaced = Date.now();
  show(view);
  return Boolean(view);
}

/** Send a change with the version that the person saw, and show what was saved. */
export async function change(name, values = {}) {
  const { id, version } = desk.view;
  try {
    const view = await saving(() => call(name, { id, version, style: desk.style, ...values }));
    clearRefusal();
    show(view, view.selected ?? desk.selected);
  } catch (error) {
    if (error.stale) show(await fetchView(id));
    throw error;
  }
}

export const chosen = () => (desk.marked.length ? desk.marked : [desk.selected]);

export const edit = (op, values = {}) =>
  change("edit", { edit: { op, nodes: chosen(), ...values }, held_out: desk.drawn });

export const take = (tree, agrees) => change("choose", { tree, agrees, held_out: desk.drawn });

export const checkRoles = (accept) => change("check_roles", { accept, held_out: desk.drawn });

export function select(position, marked = desk.marked) {
  const { nodes } = desk.view;
  Object.assign(desk, { selected: position, marked });
  figure.mark("selected", [position]);
  figure.mark("marked", marked);
  figure.markWords("covered", position ? tokensUnder(nodes, position) : []);
  figure.node(position)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (!$("trees").classList.contains("moving"))
    $("mode").textContent = meaning(nodes[position].label);
}

/** With no node to select, the selection stays if the tree is the same, and else is the root. */
function show(view, selected) {
  const before = desk.view;
  const same = view?.id === before?.id && view?.tree === before?.tree;
  Object.assign(desk, { view, outdated: false });
  if (view?.id !== before?.id) desk.replaced = 0;
  $("sentence-id").textContent = view?.id ?? "";
  $("chips").replaceChildren(...(view ? chips(view) : []));
  showNotes(view);
  if (view?.svg) {
    if (!same || view.svg !== before.svg) figure.show(view.svg);
    $("canvas").classList.toggle("proposed-roles", view.proposed_roles);
    figure.mark(
      "ill-formed",
      view.violations.map(({ node }) => node),
    );
    if (selected !== undefined) select(Math.min(selected, view.nodes.length - 1), []);
    else if (same) select(desk.selected);
    else select(0, []);
  } else {
    Object.assign(desk, { selected: 0, marked: [] });
    $("mode").textContent = "";
    $("canvas").replaceChildren(make("p", {}, view?.error ?? "No sentence is open."));
  }
  for (const listener of listeners) listener();
  if (view && view.revision !== state.revision) refreshState();
}

function chips({ standing, confidence, held_out, is_early }) {
  const found = [chip(standing ?? "no tree", standing ?? "")];
  if (confidence !== null) found.push(chip(`confidence ${confidence.toFixed(3)}`));
  if (is_early) {
    const title = "This parse already draws on your newest trees. The training will replace it";
    found.push(Object.assign(chip("early parse"), { title }));
  }
  if (held_out || (desk.drawn && [null, "automatic"].includes(standing))) {
    const title = "Drawn at random and never trained on, so that accuracy can be measured";
    found.push(Object.assign(chip("held out"), { title }));
  }
  return found;
}
