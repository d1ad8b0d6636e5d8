/* The filter and the zoom, which the timeline and the list of operations follow together. */
"use strict";

const SHORTEST_PERIOD = 10;
const LEAST_DRAG = 5;
const MOST_FAULTS_LISTED = 60;

class Explorer {
    /** @param {RunData} data */
    constructor(data) {
        this.data = data;
        this.list = new RowList(data.rows);
        this.table = new OperationTable(data, this.list, key => this.showKey(key));
        this.whole = {from: data.start, to: Math.max(data.end, data.start + SHORTEST_PERIOD)};
        this.period = this.whole;
        this.form = /** @type {HTMLFormElement} */ (byId("filter"));
        this.drawing = new Drawing(byId("lanes"), this.period);
        this.setUpFilter();
        this.setUpZoom();
        this.setUpDragging();
        this.showPeriod();
        keepDrawn(byId("lanes"), () => this.draw());
    }

    /** @param {string} name */
    field(name) {
        return /** @type {HTMLInputElement} */ (this.form.elements.namedItem(name));
    }

    setUpFilter() {
        const {data} = this;
        this.field("client").append(new Option("all", ""));
        for (const source of [...data.clients.keys(), SOURCE_STREAM, SOURCE_DUMP]) {
            this.field("client").append(new Option(sourceName(data, source), `${source}`));
        }
        this.field("node").append(new Option("all", ""),
            ...data.nodes.map((node, index) => new Option(node.name, `${index}`)));
        this.form.addEventListener("submit", event => event.preventDefault());
        this.form.addEventListener("input", () => {
            const [from, to] = ["from", "to"].map(name => Math.round(this.field(name).valueAsNumber * 1e6));
            const period = {from: isNaN(from) ? this.whole.from : from, to: isNaN(to) ? this.whole.to : to};
            // While a time is half typed, the two may be the wrong way round.
            this.period = period.from < period.to ? period : this.period;
            this.draw();
        });
    }

    setUpZoom() {
        const moves = [
            {text: "Zoom in", keys: ["+", "="], shift: 0, factor: 1 / 2},
            {text: "Zoom out", keys: ["-"], shift: 0, factor: 2},
            {text: "Earlier", keys: ["ArrowLeft"], shift: -1 / 2, factor: 1},
            {text: "Later", keys: ["ArrowRight"], shift: 1 / 2, factor: 1},
            {text: "Whole run", keys: ["0"], shift: 0, factor: Infinity},
        ];
        for (const {text, keys, shift, factor} of moves) {
            const move = () => {
                const length = this.period.to - this.period.from;
                this.zoom(this.period.from + length * (1 / 2 + shift), length * factor);
            };
            byId("zoom").append(button(text, move));
            byId("lanes").addEventListener("keydown", event => {
                if (keys.includes(event.key) && !event.ctrlKey && !event.altKey && !event.metaKey) {
                    event.preventDefault();
                    move();
                }
            });
        }
    }

    setUpDragging() {
        byId("lanes").addEventListener("mousedown", ({clientX: first, button: pressed}) => {
            if (pressed !== 0) {
                return;
            }
            const {drawing} = this;
            const band = element("b", "band");
            const timesTo = (/** @type {number} */ x) =>
                [Math.min(first, x), Math.max(first, x)].map(each => drawing.timeAt(each));
            const stretch = (/** @type {MouseEvent} */ event) => {
                const [left, right] = timesTo(event.clientX).map(time => drawing.place(time));
                placed(band, left).style.width = `${right - left}px`;
                drawing.axis.append(band);
            };
            addEventListener("mousemove", stretch);
            addEventListener("mouseup", event => {
                removeEventListener("mousemove", stretch);
                band.remove();
                const [from, to] = timesTo(event.clientX);
                if (drawing.place(to) - drawing.place(from) >= LEAST_DRAG) {
                    this.zoom((from + to) / 2, to - from);
                }
            }, {once: true});
        });
    }

    /**
     * Stays within the run.
     * @param {number} middle @param {number} wanted
     */
    zoom(middle, wanted) {
        const {whole} = this;
        const length = Math.round(Math.min(Math.max(wanted, SHORTEST_PERIOD), whole.to - whole.from));
        const from = Math.round(Math.min(Math.max(middle - length / 2, whole.from), whole.to - length));
        this.period = {from, to: from + length};
        this.showPeriod();
        this.draw();
    }

    showPeriod() {
        this.field("from").value = `${this.period.from / 1e6}`;
        this.field("to").value = `${this.period.to / 1e6}`;
    }

    /** @param {number} key */
    showKey(key) {
        this.field("key").value = this.data.keys[key];
        this.field("client").value = this.field("node").value = "";
        this.draw();
        this.field("key").focus({preventScroll: true});
        byId("timeline").scrollIntoView();
    }

    /** A key of the very name that was typed wins over those that hold it. @returns {Filter} */
    filter() {
        const typed = this.field("key").value;
        const [source, node] = ["client", "node"].map(name => this.field(name).value)
            .map(value => value === "" ? null : Number(value));
        if (typed === "") {
            return {keys: null, source, node};
        }
        const isName = this.data.keys.includes(typed);
        const keys = new Set();
        this.data.keys.forEach((name, key) => {
            if (isName ? name === typed : name.includes(typed)) {
                keys.add(key);
            }
        });
        return {keys, source, node};
    }

    draw() {
        const {data, period} = this;
        const filter = this.filter();
        const rows = this.list.select(period, filter);
        const [key] = filter.keys !== null && filter.keys.size === 1 ? filter.keys : [-1];
        const life = key < 0 ? [] : lifeOf(data, key);
        const gap = {start: data.start, end: data.wholeFrom, style: "unknown", label: "left out of this page"};
        this.drawing = new Drawing(byId("lanes"), period);
        this.drawing.draw([
            ...[NO_NODE, ...data.nodes.keys()]
                .flatMap(node => [...nodeLanes(data, node, period), ...lifeLanes(life, node)]),
            ...(gap.start < gap.end ? [{name: "operations", style: "trouble", bars: [gap]}] : []),
            ...clientLanes(data, this.list, rows, this.drawing),
            ...data.checks.map(check => findingsLane(check, period, filter.keys)),
        ]);
        this.listFaults();
        byId("life").replaceChildren(...(key < 0 ? [] : [
            element("h3", "", "The life of key ", element("code", "", data.keys[key])),
            lifeLegend(),
            lifeInWords(data, life, period),
        ]));
        this.table.show(rows);
    }

    listFaults() {
        const faults = [...this.data.faults.entries()]
            .filter(([, fault]) => meets(this.period, fault.time, fault.time));
        const lines = faults.slice(0, MOST_FAULTS_LISTED).map(([index, fault]) =>
            element("li", "", element("time", "", timeText(fault.time)),
                element("span", "", element("span", "badge", `${index + 1}`), ` ${fault.text}`)));
        if (faults.length > lines.length) {
            lines.push(element("li", "note", `Zoom in to see the other ${countText(faults.length - lines.length)}.`));
        }
        byId("faults").replaceChildren(...lines);
    }
}

addEventListener("DOMContentLoaded", () => {
    /** @type {RunData} */
    const data = JSON.parse(byId("data").textContent || "");
    byId("no-script").remove();
    const explorer = new Explorer(data);
    drawFindings(data, key => {
        explorer.zoom(0, Infinity);
        explorer.showKey(key);
    });
});
