// Usage: node page.js REPORT
// Loads a report in jsdom, uses each of its controls, and checks what the page then shows.
// jsdom has no layout and no canvas, so each element gets a fixed width and drawing is recorded.
'use strict';
const assert = require('assert/strict');
const fs = require('fs');
const {JSDOM, VirtualConsole} = require('jsdom');

const errors = [];
const labels = new Map(); // for each canvas, the texts that were last drawn on it

function recordingContext() {
  const texts = [];
  const checkNumbers = (...numbers) => assert.ok(numbers.every(Number.isFinite), `${numbers}`);
  labels.set(this.id, texts);
  return {
    scale: checkNumbers,
    rotate: checkNumbers,
    fillRect: checkNumbers,
    fillText(text, x, y) {
      checkNumbers(x, y);
      texts.push(String(text));
    },
  };
}

const {window} = new JSDOM(fs.readFileSync(process.argv[2], 'utf8'), {
  runScripts: 'dangerously', // jsdom's name for running the page's scripts
  virtualConsole: new VirtualConsole().on('jsdomError', error => errors.push(error.stack)),
  beforeParse(window) {
    window.matchMedia = () => ({});
    window.HTMLCanvasElement.prototype.getContext = recordingContext;
    Object.defineProperty(window.HTMLElement.prototype, 'clientWidth', {value: 600});
  },
});
const $ = id => window.document.getElementById(id);
const rows = id => [...$(id).rows].map(row => [...row.cells].map(cell => cell.textContent));

function send(id, type, properties) {
  $(id).dispatchEvent(Object.assign(new window.Event(type), properties));
  assert.deepEqual(errors, []);
}

function choose(id, value) {
  $(id).value = value;
  send(id, 'change');
}

// The first drawing. The command line must stay text.
assert.deepEqual(errors, []);
assert.equal(window.document.title, 'program: Peal report');
assert.match($('command').textContent, /<img src=x>/);
assert.equal(window.document.querySelector('img'), null);
assert.match($('figures').textContent, /^PEs200Hosts4/);
assert.equal(rows('targets')[0][0], 'PE 66');
assert.equal(rows('least')[0][0], 'PE 133');
assert.ok(rows('operations').some(row => row[0] === 'blocking get'));
assert.doesNotMatch($('figures').textContent + rows('operations'), /NaN|undefined/);

// The selectors.
choose('metric', 'bytes');
assert.equal($('ramp-title').textContent, 'Bytes in a cell');
assert.match(rows('pairs')[0][1], /B$/);
choose('scale', 'linear');
assert.equal($('ramp-ends').firstChild.textContent, '0 B');
choose('place', 'other host');
assert.deepEqual([...new Set(rows('operations').slice(1).map(row => row[4]))], ['100%']);

// Tips, and zooming in and out.
const middle = {offsetX: 300, offsetY: 280, clientX: 300, clientY: 280};
send('waits', 'mousemove', middle);
assert.match($('tip').textContent, /^PE \d+ on /);
send('map', 'mousemove', middle);
assert.match($('tip').textContent, /^PE \d+ → PE \d+\n/);
send('map', 'mouseleave', middle);
assert.ok($('tip').hidden);
assert.ok(labels.get('map').includes('0'));
send('map', 'click', middle);
assert.ok(!labels.get('map').includes('0') && !$('whole').disabled);
send('whole', 'click');
assert.ok(labels.get('map').includes('0') && $('whole').disabled);
