import type { PlainNode } from "./plain-tree.ts";

/** A node with the way back to the root. */
export interface Place {
  node: PlainNode;
  parent?: Place;
}

/** Every node from `root` down, in the order of the text, except below those that `enters` refuses. */
export function placesIn(root: PlainNode, enters: (node: PlainNode) => boolean = () => true): Place[] {
  const places: Place[] = [];
  const waiting: Place[] = [{ node: root }];
  for (let place = waiting.pop(); place; place = waiting.pop()) {
    places.push(place);
    if (place.parent && !enters(place.node)) continue;
    for (const node of place.node.children.toReversed()) waiting.push({ node, parent: place });
  }
  return places;
}

/** Generated chains nest deeper than this; no statement that a person wrote does. */
const MAX_CLIMB = 200;

/** The nearest place that fits: `place` itself, or one around it. */
export function around(place: Place | undefined, fits: (place: Place) => boolean): Place | undefined {
  let at = place;
  for (let steps = 0; at && steps < MAX_CLIMB; steps++, at = at.parent) if (fits(at)) return at;
  return undefined;
}
