/* A close view of each finding: the nodes concerned, the key's life on them, and the proof. */
"use strict";

const CLOSE_VIEW_MARGIN = 0.08;

/**
 * A finding may last beyond the run, as a lease does.
 * @param {RunData} data @param {Finding} finding
 */
function periodAround(data, finding) {
    const stretches = [finding.stretch, ...finding.proof.map(proof => proof.stretch)];
    const times = stretches.flatMap(([start, end]) => [start, Math.min(end === null ? start : end, data.end)]);
    const from = Math.min(...times);
    const length = Math.max(Math.max(...times) - from, 10);
    return {
        from: Math.max(from - length * CLOSE_VIEW_MARGIN, Math.min(from, 0)),
        to: from + length * (1 + CLOSE_VIEW_MARGIN),
    };
}

/** @param {Stretch | Sighting} stretch */
function periodText([start, end]) {
    return `from ${timeText(start)} ${end === null ? "on" : `to ${timeText(end)}`}`;
}

/** @param {RunData} data @param {Proof} proof @returns {Lane} */
function proofLane(data, proof) {
    const [start, end, style, text] = proof.stretch;
    return {
        name: `${data.clients[proof.client]} at ${data.nodes[proof.node].name}`,
        style: "proof",
        bars: [{start, end, style, title: periodText(proof.stretch)}],
        caption: element("span", "", element("code", "", text), " ", element("time", "", timeText(start))),
    };
}

/** @param {HTMLElement} container @param {RunData} data @param {string} name @param {Finding} finding */
function drawFinding(container, data, name, finding) {
    const period = periodAround(data, finding);
    const life = lifeOf(data, finding.key).filter(span => meets(period, span.start, span.end));
    const concerned = new Set([NO_NODE, finding.node, finding.causeNode,
        ...finding.proof.map(proof => proof.node), ...life.map(span => span.node)]);
    const [start, end, style] = finding.stretch;
    new Drawing(container, period).draw([
        ...[NO_NODE, ...data.nodes.keys()].filter(node => concerned.has(node))
            .flatMap(node => [...nodeLanes(data, node, period), ...lifeLanes(life, node)]),
        ...finding.proof.map(proof => proofLane(data, proof)),
        {name, style: "proof found", bars: [{start, end, style}],
            caption: element("span", "note", periodText(finding.stretch))},
    ]);
}

/** @param {RunData} data @param {(key: number) => void} showKey */
function drawFindings(data, showKey) {
    for (const check of data.checks) {
        check.findings.forEach((finding, index) => {
            const body = byId(`${check.name}-${index + 1}`);
            const container = /** @type {HTMLElement} */ (body.firstElementChild);
            const details = /** @type {HTMLDetailsElement} */ (body.parentElement);
            const draw = () => {
                if (details.open) {
                    drawFinding(container, data, check.name, finding);
                }
            };
            keepDrawn(container, draw);
            details.addEventListener("toggle", draw);
            if (finding.key >= 0) {
                container.after(lifeLegend(),
                    lifeInWords(data, lifeOf(data, finding.key), periodAround(data, finding)));
                body.append(element("p", "buttons",
                    button("Show all that happened to this key", () => showKey(finding.key))));
            }
        });
    }
}

/**
 * Every finding of a check. Those that are described lie on top, and lead there.
 * @param {Check} check @param {Period} period @param {Set<number> | null} keys @returns {Lane}
 */
function findingsLane(check, period, keys) {
    /** @type {Bar[]} */
    const bars = check.sightings
        .filter(([start, end, , key]) => meets(period, start, end) && (keys === null || keys.has(key)))
        .map(([start, end, style]) => ({start, end, style}));
    const count = bars.length;
    check.findings.forEach(({key, stretch: [start, end, style, title]}, index) => {
        if (keys === null || keys.has(key)) {
            bars.splice(count, 0, {start, end, style, title, link: `#${check.name}-${index + 1}`});
        }
    });
    return {name: `${check.name} ×${countText(count)}`, style: "found", bars};
}
