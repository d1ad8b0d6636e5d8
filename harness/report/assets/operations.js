/* The selected operations, as a lane for each client and as a table. */
"use strict";

const MOST_CLIENT_LANES = 16;
const PAGE_ROWS = 50;
const MOST_KEYS_SHOWN = 4;

/**
 * Each run of columns with one answer is a bar.
 * @param {Uint8Array} columns @param {Period} period
 */
function barsOfColumns(columns, {from, to}) {
    /** @type {Bar[]} */
    const bars = [];
    const width = (to - from) / columns.length;
    for (let first = 0, end = 0; first < columns.length; first = end) {
        while (end < columns.length && columns[end] === columns[first]) {
            end++;
        }
        if (columns[first] > 0) {
            bars.push({start: from + first * width, end: from + end * width, style: ANSWERS[columns[first] - 1]});
        }
    }
    return bars;
}

/**
 * In a pixel with several operations, the worst answer shows. The last lane takes all the clients
 * that remain.
 * @param {RunData} data @param {RowList} list @param {number[]} rows @param {Drawing} drawing
 * @returns {Lane[]}
 */
function clientLanes(data, list, rows, drawing) {
    const active = new Set();
    rows.forEach(row => active.add(list.get(row, FIELD.source)));
    const clients = [...active].filter(source => source >= 0).sort((a, b) => a - b);
    const laneOf = new Map(clients.map((client, index) => [client, Math.min(index, MOST_CLIENT_LANES - 1)]));
    const lanes = clients.slice(0, MOST_CLIENT_LANES).map(() => new Uint8Array(drawing.width));
    for (const row of rows) {
        const lane = laneOf.get(list.get(row, FIELD.source));
        if (lane !== undefined) {
            const first = Math.min(Math.floor(drawing.place(list.starts[row])), drawing.width - 1);
            const last = drawing.place(list.starts[row] + list.get(row, FIELD.length));
            for (let column = first; column <= last; column++) {
                lanes[lane][column] = Math.max(lanes[lane][column], list.get(row, FIELD.answer) + 1);
            }
        }
    }
    return lanes.map((columns, index) => ({
        name: index === MOST_CLIENT_LANES - 1 && clients.length > MOST_CLIENT_LANES
            ? `${countText(clients.length - index)} others`
            : data.clients[clients[index]],
        style: "client",
        bars: barsOfColumns(columns, drawing.period),
    }));
}

class OperationTable {
    /** @param {RunData} data @param {RowList} list @param {(key: number) => void} showKey */
    constructor(data, list, showKey) {
        this.data = data;
        this.list = list;
        this.showKey = showKey;
        /** @type {number[]} */
        this.rows = [];
        this.first = 0;
        byId("previous").addEventListener("click", () => this.turnTo(this.first - PAGE_ROWS));
        byId("next").addEventListener("click", () => this.turnTo(this.first + PAGE_ROWS));
    }

    /** @param {number[]} rows */
    show(rows) {
        this.rows = rows;
        this.turnTo(0);
    }

    /** @param {number} first */
    turnTo(first) {
        const count = this.rows.length;
        if (first < 0 || (first > 0 && first >= count)) {
            return;
        }
        const page = this.rows.slice(first, first + PAGE_ROWS);
        this.first = first;
        byId("rows").replaceChildren(...page.map(row => this.drawRow(row)));
        byId("count").textContent = count === 0 ? "Nothing matches."
            : `${countText(first + 1)} to ${countText(first + page.length)} of ${countText(count)}`;
        // A button that was really disabled would drop the keyboard's focus.
        byId("previous").setAttribute("aria-disabled", `${first === 0}`);
        byId("next").setAttribute("aria-disabled", `${first + page.length === count}`);
    }

    /** @param {number} row */
    drawRow(row) {
        const {data, list} = this;
        const answer = ANSWERS[list.get(row, FIELD.answer)];
        const keys = list.keysOf(row).slice(0, MOST_KEYS_SHOWN);
        return element("tr", list.get(row, FIELD.source) < 0 ? "aside" : "",
            element("td", "tight", timeText(list.starts[row])),
            element("td", "tight", answer === "unanswered" ? "-" : durationText(list.get(row, FIELD.length))),
            element("td", "", sourceName(data, list.get(row, FIELD.source))),
            element("td", "", data.nodes[list.get(row, FIELD.node)].name),
            element("td", "keys", ...keys.map(key => button(data.keys[key], () => this.showKey(key)))),
            element("td", "long", element("code", "", list.texts[2 * row])),
            element("td", `long ${answer}`, element("code", "", list.texts[2 * row + 1])));
    }
}
