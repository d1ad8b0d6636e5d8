/* Building elements, and putting amounts into words. Text only ever goes in as text. */
"use strict";

/** @param {string} tag @param {string} style @param {...(Node | string)} children */
function element(tag, style, ...children) {
    const made = document.createElement(tag);
    made.className = style;
    made.append(...children);
    return made;
}

/** @param {string} text @param {() => void} action */
function button(text, action) {
    const made = element("button", "", text);
    made.addEventListener("click", action);
    return made;
}

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} count */
function countText(count) {
    return count.toLocaleString("en-US");
}

/** @param {number} time */
function timeText(time) {
    return `${(time / 1e6).toFixed(6)} s`;
}

/**
 * The unit that suits an amount of time.
 * @param {number} time
 */
function unitFor(time) {
    const units = [
        {size: 3600e6, from: 4 * 3600e6, name: "h"},
        {size: 60e6, from: 600e6, name: "min"},
        {size: 1e6, from: 1e6, name: "s"},
        {size: 1e3, from: 1e3, name: "ms"},
    ];
    return units.find(unit => Math.abs(time) >= unit.from) || {size: 1, name: "µs"};
}

/** @param {number} duration */
function durationText(duration) {
    const unit = unitFor(duration);
    return `${Number((duration / unit.size).toPrecision(3))} ${unit.name}`;
}
