// A figure with its name.

import { h } from "../../kit/dom.js";
import { icon } from "../../kit/icons.js";

const NO_FIGURE = "–";

export const tile = (picture, name, figure, about) =>
  h(".card.tile", h("span", icon(picture), name), h("strong", figure), h("p", about));

/** Formats a figure that the kiosk may not have. */
export const orNone = (value, format) => (value === null ? NO_FIGURE : format(value));
