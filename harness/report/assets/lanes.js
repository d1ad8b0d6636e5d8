/* Draws lanes that share a time axis. A label is shown whole or not at all. */
"use strict";

/**
 * @typedef {object} Bar
 * @property {number} start
 * @property {number | null} end
 * @property {string} style
 * @property {string} [label]
 * @property {string} [title]
 * @property {string} [link]
 *
 * @typedef {{time: number, style: string, text: string, title: string}} Mark
 *
 * @typedef {object} Lane
 * @property {string} name
 * @property {string} style
 * @property {Bar[]} bars Where they have labels, in order and without overlap.
 * @property {Mark[]} [marks] In order.
 * @property {HTMLElement} [caption] It starts where the first bar does, if it has room.
 */

const THINNEST_BAR = 3;
const LABEL_PADDING = 5;
const BADGE_ROOM = 30;
const TICK_ROOM = 60;

const ruler = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d"));
ruler.font = "12px system-ui, sans-serif";

class Drawing {
    /**
     * Empties the container.
     * @param {HTMLElement} container @param {Period} period
     */
    constructor(container, period) {
        this.container = container;
        this.period = period;
        this.axis = element("div", "axis");
        container.replaceChildren(this.axis);
        this.width = this.axis.clientWidth;
    }

    /**
     * In pixels, held to the ends.
     * @param {number | null} time
     */
    place(time) {
        const {from, to} = this.period;
        const fraction = time === null ? 1 : (time - from) / (to - from);
        return Math.min(Math.max(fraction, 0), 1) * this.width;
    }

    /** @param {number} pageX */
    timeAt(pageX) {
        const {from, to} = this.period;
        const x = pageX - this.axis.getBoundingClientRect().left;
        return from + (to - from) * Math.min(Math.max(x / this.width, 0), 1);
    }

    /** @param {Lane[]} lanes */
    draw(lanes) {
        this.drawAxis();
        this.container.append(...lanes.map(lane => this.drawLane(lane)));
    }

    drawAxis() {
        const {from, to} = this.period;
        const unit = unitFor(Math.max(-from, to));
        const least = Math.max((to - from) * TICK_ROOM / Math.max(this.width, TICK_ROOM), 1);
        const power = 10 ** Math.floor(Math.log10(least / unit.size));
        const step = power * ([1, 2, 5].find(factor => factor * power * unit.size >= least) || 10);
        const decimals = Math.max(Math.ceil(-Math.log10(step) - 1e-9), 0);
        const first = Math.ceil(from / unit.size / step);
        let freeFrom = 0;
        for (let i = 0; i * TICK_ROOM <= this.width && (first + i) * step * unit.size <= to; i++) {
            const amount = (first + i) * step;
            const text = amount === 0 ? "0" : `${amount.toFixed(decimals)} ${unit.name}`;
            const x = this.place(amount * unit.size);
            const width = ruler.measureText(text).width;
            const left = Math.min(Math.max(x - width / 2, 0), this.width - width);
            this.axis.append(placed(element("i", ""), x));
            if (left >= freeFrom) {
                this.axis.append(placed(element("span", "", text), left));
                freeFrom = left + width + 2 * LABEL_PADDING;
            }
        }
    }

    /** @param {Lane} lane */
    drawLane(lane) {
        const track = element("div", "track");
        this.drawBars(track, lane.bars.filter(bar => meets(this.period, bar.start, bar.end)));
        this.drawMarks(track, lane.marks || []);
        const body = element("div", "", track);
        if (lane.caption !== undefined) {
            const indent = element("i", "");
            indent.style.width = `${this.place(lane.bars[0].start)}px`;
            body.prepend(element("p", "caption", indent, lane.caption));
        }
        return element("div", `lane ${lane.style}`, element("span", "name", lane.name), body);
    }

    /** @param {HTMLElement} track @param {Bar[]} bars */
    drawBars(track, bars) {
        const drawn = new Set();
        let freeFrom = 0;
        bars.forEach((bar, index) => {
            const left = Math.min(this.place(bar.start), this.width - THINNEST_BAR);
            const right = Math.max(this.place(bar.end), left + THINNEST_BAR);
            const looks = `${Math.round(left)} ${Math.round(right)} ${bar.style} ${bar.link}`;
            if (drawn.has(looks)) {
                return;
            }
            drawn.add(looks);
            const made = placed(element(bar.link ? "a" : "span", `bar ${bar.style}`), left);
            made.style.width = `${right - left}px`;
            made.title = bar.title || bar.label || "";
            if (bar.link) {
                made.setAttribute("href", bar.link);
            }
            track.append(made);
            const freeTo = index + 1 < bars.length ? this.place(bars[index + 1].start) : this.width;
            const room = bar.label ? ruler.measureText(bar.label).width + 2 * LABEL_PADDING : NaN;
            const beside = right + room <= freeTo ? right : left - room;
            if (room <= right - left) {
                made.append(bar.label || "");
            } else if (beside >= freeFrom) {
                track.append(placed(element("span", "beside", bar.label || ""), beside));
                freeFrom = beside + room;
            }
            freeFrom = Math.max(freeFrom, right);
        });
    }

    /**
     * Badges too close to tell apart become one.
     * @param {HTMLElement} track @param {Mark[]} marks
     */
    drawMarks(track, marks) {
        const last = new Map();
        for (const mark of marks.filter(each => meets(this.period, each.time, each.time))) {
            const x = this.place(mark.time);
            const near = last.get(mark.style);
            if (near === undefined || x - near.x >= (mark.text === "" ? THINNEST_BAR : BADGE_ROOM)) {
                const made = placed(element("span", `mark ${mark.style}`, mark.text), x);
                made.title = mark.title;
                track.append(made);
                last.set(mark.style, {x, made, text: mark.text});
            } else if (mark.text !== "") {
                near.made.textContent = `${near.text}+`;
            }
        }
    }
}

/** @param {HTMLElement} made @param {number} left */
function placed(made, left) {
    made.style.left = `${left}px`;
    return made;
}

/** @param {Stretch} stretch @returns {Bar} */
function barOf([start, end, style, label]) {
    return {start, end, style, label};
}

/**
 * A node's faults and roles, and what is wrong with its clock, links and disk. With NO_NODE, the
 * faults that belong to no one node.
 * @param {RunData} data @param {number} node @param {Period} period
 */
function nodeLanes(data, node, period) {
    /** @type {Lane[]} */
    const lanes = [];
    const marks = data.faults.flatMap((fault, index) =>
        fault.node === node && meets(period, fault.time, fault.time)
            ? [{time: fault.time, style: "badge", text: `${index + 1}`, title: fault.text}]
            : []);
    if (marks.length > 0) {
        lanes.push({name: node === NO_NODE ? "all" : "", style: "faults", bars: [], marks});
    }
    for (const [name, strip] of Object.entries(node === NO_NODE ? {} : data.nodes[node].strips)) {
        if (name === "role") {
            lanes.push({name: data.nodes[node].name, style: "node", bars: strip.map(barOf)});
        } else if (strip.some(([start, end]) => meets(period, start, end))) {
            lanes.push({name, style: "trouble", bars: strip.map(barOf)});
        }
    }
    return lanes;
}

/**
 * Now, and whenever its width changes.
 * @param {HTMLElement} container @param {() => void} draw
 */
function keepDrawn(container, draw) {
    let width = 0;
    const drawIfChanged = () => {
        if (container.clientWidth !== width) {
            width = container.clientWidth;
            draw();
        }
    };
    drawIfChanged();
    new ResizeObserver(drawIfChanged).observe(container);
}
