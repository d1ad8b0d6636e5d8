/* The run, as harness/report/data.c writes it. Times are microseconds, and null is "never". */
"use strict";

/**
 * @typedef {[start: number, end: number | null, style: string, label: string]} Stretch
 * @typedef {[start: number, end: number | null, style: string, key: number]} Sighting
 * @typedef {{client: number, node: number, stretch: Stretch}} Proof
 * @typedef {{key: number, node: number, causeNode: number, stretch: Stretch, proof: Proof[]}} Finding
 * @typedef {{name: string, findings: Finding[], sightings: Sighting[]}} Check
 *
 * @typedef {object} Rows
 * @property {number[]} numbers For each row: its start after that of the last, its length, source,
 *     node and answer, how many keys it names, and those.
 * @property {string[]} texts For each row: its command and its reply.
 *
 * @typedef {object} RunData
 * @property {number} start
 * @property {number} end
 * @property {number} wholeFrom Earlier rows may be left out.
 * @property {{name: string, strips: Record<string, Stretch[]>}[]} nodes
 * @property {string[]} clients
 * @property {{time: number, node: number, text: string}[]} faults
 * @property {Check[]} checks
 * @property {string[]} keys
 * @property {(number | null)[]} lives See life.js.
 * @property {Rows} rows
 *
 * @typedef {{from: number, to: number}} Period
 * @typedef {{keys: Set<number> | null, source: number | null, node: number | null}} Filter
 */

const NO_NODE = -1;
const SOURCE_STREAM = -1;
const SOURCE_DUMP = -2;
const ANSWERS = ["answered", "refused", "unanswered"];
const FIELD = {start: 0, length: 1, source: 2, node: 3, answer: 4, keyCount: 5, keys: 6};

/** The list of operations. A row is known by its number, and rows are in order of their start. */
class RowList {
    /** @param {Rows} rows */
    constructor(rows) {
        this.numbers = rows.numbers;
        this.texts = rows.texts;
        this.starts = new Float64Array(rows.texts.length / 2);
        this.places = new Uint32Array(this.starts.length);
        for (let row = 0, place = 0, time = 0; row < this.starts.length; row++) {
            time += this.numbers[place + FIELD.start];
            this.starts[row] = time;
            this.places[row] = place;
            place += FIELD.keys + this.numbers[place + FIELD.keyCount];
        }
    }

    /** @param {number} row @param {number} field */
    get(row, field) {
        return this.numbers[this.places[row] + field];
    }

    /** @param {number} row */
    keysOf(row) {
        const first = this.places[row] + FIELD.keys;
        return this.numbers.slice(first, first + this.get(row, FIELD.keyCount));
    }

    /** @param {Period} period @param {Filter} filter */
    select(period, {keys, source, node}) {
        const selected = [];
        for (let row = 0; row < this.starts.length && this.starts[row] <= period.to; row++) {
            if (this.starts[row] + this.get(row, FIELD.length) >= period.from &&
                (source === null || this.get(row, FIELD.source) === source) &&
                (node === null || this.get(row, FIELD.node) === node) &&
                (keys === null || this.keysOf(row).some(key => keys.has(key)))) {
                selected.push(row);
            }
        }
        return selected;
    }
}

/** @param {RunData} data @param {number} source */
function sourceName(data, source) {
    if (source < 0) {
        return source === SOURCE_STREAM ? "(stream)" : "(dump)";
    }
    return data.clients[source];
}

/** @param {Period} period @param {number} start @param {number | null} end */
function meets(period, start, end) {
    return start <= period.to && (end === null || end >= period.from);
}
