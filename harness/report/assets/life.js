/* The life of one key on each node, as lanes and in words. harness/report/life works it out. */
"use strict";

/**
 * @typedef {object} LifeSpan
 * @property {number} db
 * @property {number} node
 * @property {{style: string, text: string}} state
 * @property {boolean} endsInDeletion
 * @property {number} start
 * @property {number | null} end
 * @property {number | null} deadline
 */

const LIFE_NUMBERS = 8;
const MOST_LIFE_LINES = 8;

/** By enum life_state. */
const LIFE_STATES = [
    {style: "", text: "absent"},
    {style: "stored", text: "stored"},
    {style: "hidden", text: "hidden"},
    {style: "expired", text: "expired, deletion not recorded"},
    {style: "unknown", text: "not known"},
];

/** @param {RunData} data @param {number} key */
function lifeOf(data, key) {
    /** @type {LifeSpan[]} */
    const spans = [];
    for (let at = 0; at < data.lives.length; at += LIFE_NUMBERS) {
        if (data.lives[at] === key) {
            const [, db, node, state, deleted, start] = data.lives.slice(at, at + 6).map(Number);
            const [end, deadline] = data.lives.slice(at + 6, at + LIFE_NUMBERS);
            spans.push({db, node, state: LIFE_STATES[state], endsInDeletion: deleted === 1,
                start, end, deadline});
        }
    }
    return spans;
}

/** @param {LifeSpan} span */
function lifeText(span) {
    const isStored = span.state.style === "stored";
    return `${span.state.text} from ${timeText(span.start)}` +
        (span.end === null ? " on" : ` to ${timeText(span.end)}`) +
        (isStored && span.deadline !== null ? `, with its deadline at ${timeText(span.deadline)}` : "") +
        (span.endsInDeletion ? ", then deleted" : "");
}

/** @param {LifeSpan} span */
function lifeMarks(span) {
    /** @type {Mark[]} */
    const marks = [];
    if (span.deadline !== null && meets({from: span.deadline, to: span.deadline}, span.start, span.end)) {
        marks.push({time: span.deadline, style: "deadline", text: "", title: "deadline"});
    }
    if (span.endsInDeletion && span.end !== null) {
        marks.push({time: span.end, style: "deletion", text: "", title: "deleted"});
    }
    return marks;
}

/**
 * A node's spans, for each database.
 * @param {LifeSpan[]} life @param {number} node
 */
function lifeOnNode(life, node) {
    const own = life.filter(span => span.node === node);
    return [...new Set(own.map(span => span.db))].map(db =>
        ({suffix: db === 0 ? "" : ` in db ${db}`, spans: own.filter(span => span.db === db)}));
}

/** @param {LifeSpan[]} life @param {number} node @returns {Lane[]} */
function lifeLanes(life, node) {
    return lifeOnNode(life, node).map(({suffix, spans}) => ({
        name: `the key${suffix}`,
        style: "life",
        bars: spans.map(span => ({
            start: span.start,
            end: span.end,
            style: span.state.style,
            label: span.state.style === "stored" && span.deadline !== null
                ? `stored, due at ${timeText(span.deadline)}`
                : span.state.text,
            title: lifeText(span),
        })),
        marks: spans.flatMap(lifeMarks),
    }));
}

function lifeLegend() {
    const meanings = {
        stored: "stored",
        hidden: "hidden: past its deadline, and still stored",
        deadline: "deadline",
        deletion: "deletion",
    };
    return element("p", "legend", ...Object.entries(meanings).map(([style, text]) =>
        element("span", "", element("i", style), text)));
}

/** @param {RunData} data @param {LifeSpan[]} life @param {Period} period */
function lifeInWords(data, life, period) {
    const seen = life.filter(span => meets(period, span.start, span.end));
    const lines = data.nodes.flatMap((node, index) => lifeOnNode(seen, index).flatMap(({suffix, spans}) => {
        const texts = spans.slice(0, MOST_LIFE_LINES).map(lifeText);
        if (spans.length > texts.length) {
            texts.push(`and ${countText(spans.length - texts.length)} more: zoom in to see them`);
        }
        return [element("dt", "", node.name + suffix), ...texts.map(text => element("dd", "", text))];
    }));
    return lines.length > 0 ? element("dl", "life", ...lines)
        : element("p", "", "No recorded write stored the key in this period.");
}
