// Draws the report. The data's strings reach the page only as text nodes, never as markup.
'use strict';
const $ = id => document.getElementById(id);
const data = JSON.parse($('data').textContent);
const style = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const largest = values => values.reduce((most, value) => Math.max(most, value), 0);
const range = length => Array.from({length}, (_, i) => i);

// ---- Words ----

function scaled(value, step, units) {
  let unit = 0;
  for (; value >= 999.5 && unit < units.length - 1; unit++) value /= step;
  return Number(value.toPrecision(3)) + units[unit];
}
const formats = {
  count: value => scaled(value, 1000, ['', ' k', ' M', ' G', ' T', ' P']),
  bytes: value => scaled(value, 1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB', ' PiB']),
  time: ns => ns >= 1e12 ? Math.round(ns / 6e10) + ' min'
                         : scaled(ns, 1000, [' ns', ' µs', ' ms', ' s']),
};

function percent(part, whole) {
  const share = whole ? 100 * part / whole : 0;
  if (share > 0 && share < 0.1) return '<0.1%';
  return (share < 10 ? Number(share.toFixed(1)) : Math.floor(share)) + '%';
}

// The PEs from `first`, up to `count` of them.
function pesText(first, count) {
  const last = Math.min(first + count, data.n_pes) - 1;
  return last > first ? `PEs ${first}–${last}` : `PE ${first}`;
}

const shellWord = word => /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

// ---- Elements and canvases ----

function element(tag, children, styles) {
  const made = document.createElement(tag);
  made.append(...[children].flat());
  Object.assign(made.style, styles);
  return made;
}

function faint(text) {
  return element('p', text, {color: 'var(--faint)'});
}

function fillTable(id, rows, heads) {
  const row = (tag, cells) =>
    element('tr', cells.map(cell => cell instanceof Node ? cell : element(tag, cell)));
  if (!rows.length) return $(id).replaceChildren(row('th', ['None']));
  $(id).replaceChildren(...(heads ? [row('th', heads)] : []), ...rows.map(cells => row('td', cells)));
}

function surface(canvas, height) {
  const width = canvas.clientWidth, ratio = window.devicePixelRatio || 1;
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  const pen = canvas.getContext('2d');
  pen.scale(ratio, ratio);
  pen.font = '12px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  // On whole pixels, or seams would show between neighbors.
  const snap = value => Math.round(value * ratio) / ratio;
  const box = (color, x, y, w, h) => {
    pen.fillStyle = color;
    pen.fillRect(snap(x), snap(y), snap(x + w) - snap(x), snap(y + h) - snap(y));
  };
  const ink = style('--faint');
  const label = (text, x, y, align = 'center') => {
    pen.fillStyle = ink;
    pen.textAlign = align;
    pen.fillText(text, x, y);
  };
  return {pen, width, box, label};
}

function showTip(event, text) {
  const tip = $('tip');
  tip.hidden = !text;
  tip.textContent = text || '';
  tip.style.left = Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)) + 'px';
  tip.style.top = Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4) + 'px';
}

const powerOfTwoAbove = value => 2 ** Math.max(0, Math.ceil(Math.log2(value)));

// 256 colors, from the least to the most.
function makeRamp() {
  const stops = style('--ramp').split(' ').map(
    color => [1, 3, 5].map(at => parseInt(color.slice(at, at + 2), 16)));
  return range(256).map(level => {
    const along = level / 256 * (stops.length - 1), i = Math.floor(along);
    const rgb = stops[i].map((from, c) => Math.round(from + (stops[i + 1][c] - from) * (along - i)));
    return {css: `rgb(${rgb})`, dark: 0.3 * rgb[0] + 0.6 * rgb[1] + 0.1 * rgb[2] < 135};
  });
}

// Each bar is {parts: [{color, value}], tip}; `top` is the value at the top of the chart.
function drawBars(canvas, height, bars, top, axis) {
  const {width, box, label} = surface(canvas, height);
  const left = 44, base = height - 38, tall = base - 8, step = (width - left - 16) / bars.length;
  for (const line of range(5)) {
    box(style('--rule'), left, base - tall * line / 4, step * bars.length, 1);
    label(percent(top * line / 4, 1), left - 6, base - tall * line / 4, 'right');
  }
  const gap = step >= 6 ? step * 0.12 : 0;
  bars.forEach((bar, i) => {
    let y = base;
    for (const part of bar.parts) {
      const h = tall * part.value / top;
      box(part.color, left + i * step + gap, y -= h, step - 2 * gap, h);
    }
  });
  for (const [at, text] of axis.ticks(step)) label(text, left + at * step, base + 12);
  label(axis.title, left + step * bars.length / 2, base + 30);
  canvas.onmousemove = event => showTip(event, bars[Math.floor((event.offsetX - left) / step)]?.tip);
  canvas.onmouseleave = event => showTip(event);
}

// ---- The summary ----

const threadTime = pe => pe.run_ns * Math.max(1, pe.waiting_threads);

function drawSummary() {
  const program = data.command[0] || '';
  document.title = `${program.slice(program.lastIndexOf('/') + 1)}: Peal report`;
  $('command').textContent = data.command.map(shellWord).join(' ');
  $('origin').textContent = `Started ${new Date(data.started * 1000).toLocaleString()} · ` +
    `launcher: ${data.launcher} · Peal ${data.peal_version}`;
  const count = sum(data.operations, each => each.count);
  const toOtherHosts = sum(data.operations, each => each.target === 'other host' ? each.count : 0);
  const figures = {
    'PEs': data.n_pes.toLocaleString(),
    'Hosts': data.n_hosts.toLocaleString(),
    'Run time': formats.time(largest(data.pes.map(pe => pe.run_ns))),
    'Operations': formats.count(count),
    'Data': formats.bytes(sum(data.operations, each => each.bytes)),
    'To other hosts': percent(toOtherHosts, count),
    'Waiting': percent(sum(data.pes, pe => pe.waited_ns), sum(data.pes, threadTime)),
  };
  $('figures').replaceChildren(...Object.entries(figures).map(
    ([name, value]) => element('div', [element('dt', name), element('dd', value)])));
  $('hints').replaceChildren(...data.hints.map(
    hint => element('div', [element('strong', hint.finding + '.'), faint(hint.advice)])));
  if (!data.hints.length) $('hints').append(faint('Nothing stands out.'));
}

// ---- The heat map ----

const side = data.traffic.count.length, cellPes = data.traffic.pes_per_cell;
const WHOLE = {row: 0, column: 0, size: side};
let view = WHOLE;

function cellValue(metric, row, column) {
  return row === column && !$('self').checked ? 0 : data.traffic[metric][row][column];
}

// Cuts the view into squares of `merge` cells a side. Each shows its busiest cell, not the sum,
// which would hide a hot spot.
function mergeCells(metric, merge) {
  const n = Math.ceil(view.size / merge);
  const squares = range(n * n).map(() => ({value: 0, row: 0, column: 0}));
  const rows = Array(n).fill(0), columns = Array(n).fill(0);
  for (let r = 0; r < view.size; r++) {
    for (let c = 0; c < view.size; c++) {
      const row = view.row + r, column = view.column + c, value = cellValue(metric, row, column);
      const y = Math.floor(r / merge), x = Math.floor(c / merge);
      if (value > squares[y * n + x].value) squares[y * n + x] = {value, row, column};
      rows[y] += value;
      columns[x] += value;
    }
  }
  return {n, squares, rows, columns};
}

function pairText(row, column) {
  return `${pesText(row * cellPes, cellPes)} → ${pesText(column * cellPes, cellPes)}`;
}

function pairTip({value, row, column}) {
  if (!value) return 'No traffic';
  const [from, to] = [row, column].map(cell => data.pes[cell * cellPes]);
  const where = from.host === to.host ? `within host ${from.host} (${from.host_name})`
    : `host ${from.host} (${from.host_name}) → host ${to.host} (${to.host_name})`;
  return `${pairText(row, column)}\n${data.traffic.count[row][column].toLocaleString()} operations, ` +
    `${formats.bytes(data.traffic.bytes[row][column])}\n${where}`;
}

// The cells of the view, along one axis, at which another host begins.
function hostEdges(first) {
  return range(view.size).filter(
    i => i && data.pes[(first + i) * cellPes].host !== data.pes[(first + i - 1) * cellPes].host);
}

function handleMapEvents(canvas, {left, top, extent, step}, {n, squares}) {
  const cellAt = event => [event.offsetY - top, event.offsetX - left].map(
    at => Math.max(0, Math.min(view.size - 1, Math.floor(at / extent * view.size))));
  const squareAt = event => {
    const [y, x] = [event.offsetY - top, event.offsetX - left].map(at => Math.floor(at / step));
    return y >= 0 && y < n && x >= 0 && x < n ? squares[y * n + x] : null;
  };
  canvas.onmousemove = event => showTip(event, squareAt(event) && pairTip(squareAt(event)));
  canvas.onmouseleave = event => showTip(event);
  canvas.onclick = event => {
    if (!squareAt(event) || view.size <= 16) return;
    const size = Math.max(16, Math.ceil(view.size / 4)), [r, c] = cellAt(event);
    const place = cell => Math.max(0, Math.min(side - size, cell - (size >> 1)));
    view = {row: place(view.row + r), column: place(view.column + c), size};
    drawMap();
  };
}

function drawMap() {
  const canvas = $('map'), metric = $('metric').value, format = formats[metric], ramp = makeRamp();
  const left = 58, top = 42, margin = 56, extent = canvas.clientWidth - left - margin;
  const merge = powerOfTwoAbove(2 * view.size / extent), merged = mergeCells(metric, merge);
  const {n, squares, rows, columns} = merged, step = extent / n;
  const {pen, box, label} = surface(canvas, top + extent + margin);

  const values = squares.map(square => square.value).filter(Boolean), most = largest(values);
  const log = $('scale').value === 'log';
  // At least a decade, or the noise in even traffic would look like a pattern.
  const least = log ? Math.max(1, values.reduce((a, b) => Math.min(a, b), most / 10)) : 0;
  const level = value => most <= least ? 1
    : log ? Math.log(value / least) / Math.log(most / least) : value / most;

  box(style('--empty'), left, top, extent, extent);
  const gap = step >= 14 ? 1 : 0;
  pen.textAlign = 'center';
  squares.forEach(({value}, i) => {
    if (!value) return;
    const x = left + i % n * step, y = top + Math.floor(i / n) * step;
    const color = ramp[Math.round(255 * level(value))];
    box(color.css, x, y, step - gap, step - gap);
    pen.fillStyle = color.dark ? '#fff' : '#111';
    if (step >= 58) pen.fillText(format(value), x + step / 2, y + step / 2);
  });

  const edges = [view.row, view.column].map(hostEdges);
  const showsHosts = edges.every(list => list.length <= extent / 30);
  const [ink, thick] = gap ? [style('--card'), 5] : [style('--edge'), 1];
  const edgeAt = cell => cell / merge * step - (thick + 1) / 2;
  for (const cell of showsHosts ? edges[0] : []) box(ink, left, top + edgeAt(cell), extent, thick);
  for (const cell of showsHosts ? edges[1] : []) box(ink, left + edgeAt(cell), top, thick, extent);

  const longest = largest([...rows, ...columns]), bar = style('--rest');
  const every = powerOfTwoAbove(44 / step);
  for (const i of range(n)) {
    const length = total => total && Math.max(1, (margin - 10) * total / longest);
    box(bar, left + extent + 6, top + i * step, length(rows[i]), step - gap);
    box(bar, left + i * step, top + extent + 6, step - gap, length(columns[i]));
    if (i % every) continue;
    label((view.column + i * merge) * cellPes, left + (i + 0.5) * step, top - 10);
    label((view.row + i * merge) * cellPes, left - 6, top + (i + 0.5) * step, 'right');
  }
  label('Target PE', left + extent / 2, 10);
  pen.rotate(-Math.PI / 2);
  label('Source PE', -top - extent / 2, 8);

  $('map-note').textContent = [
    'Gray bars total each row and column.',
    cellPes > 1 && `A cell adds up ${cellPes} sources and ${cellPes} targets.`,
    merge > 1 && `Each square shows the busiest of ${merge} × ${merge} cells.`,
    showsHosts && edges.flat().length && (gap ? 'Wide gaps divide hosts.' : 'Lines divide hosts.'),
    view.size > 16 && 'Click to zoom in.',
  ].filter(Boolean).join(' ');
  $('ramp-title').textContent = `${metric === 'count' ? 'Operations' : 'Bytes'} in a cell`;
  $('ramp').style.background = `linear-gradient(to right, ${style('--ramp').replaceAll(' ', ',')})`;
  $('ramp-ends').replaceChildren(
    ...[most ? least : 0, most].map(end => element('span', format(Math.round(end)))));
  $('whole').disabled = view === WHOLE;
  $('whole').hidden = side <= 16;
  handleMapEvents(canvas, {left, top, extent, step}, merged);
}

function drawBusiest() {
  const metric = $('metric').value, shown = 5;
  const sent = Array(side).fill(0), received = Array(side).fill(0);
  let pairs = [];
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const value = cellValue(metric, row, column);
      sent[row] += value;
      received[column] += value;
      if (value > (pairs[shown - 1]?.value ?? 0))
        pairs = [...pairs, {name: pairText(row, column), value}]
          .sort((a, b) => b.value - a.value).slice(0, shown);
    }
  }
  const all = sum(sent, value => value);
  const fill = (id, list) => fillTable(
    id, list.map(({name, value}) => [name, formats[metric](value), percent(value, all)]));
  const busiest = totals => totals.map((value, i) => ({name: pesText(i * cellPes, cellPes), value}))
    .filter(each => each.value).sort((a, b) => b.value - a.value).slice(0, shown);
  fill('pairs', pairs);
  fill('targets', busiest(received));
  fill('sources', busiest(sent));
}

// ---- Operations, batches and waiting ----

function drawOperations() {
  const cells = data.operations.filter(each => !$('place').value || each.target === $('place').value);
  // With many sizes, a column spans a factor of 8 rather than 2.
  const coarse = new Set(cells.map(cell => cell.size_up_to)).size > 8, ramp = makeRamp();
  const sizeOf = ({size_up_to: size}) => size === null ? Infinity
    : coarse ? range(6).map(power => 8 * 8 ** power).find(limit => size <= limit) ?? Infinity : size;
  const count = list => sum(list, each => each.count), all = count(cells);
  const sizes = [...new Set(cells.map(sizeOf))].sort((a, b) => a - b);
  const kinds = [...new Set(cells.map(cell => cell.kind))]
    .map(kind => cells.filter(cell => cell.kind === kind)).sort((a, b) => count(b) - count(a));
  const sizeText = size => size === Infinity ? (coarse ? '> 256 KiB' : '> 1 MiB')
    : (size > 2 ? '≤ ' : '') + formats.bytes(size);
  const shaded = value => {
    const color = ramp[Math.round(255 * Math.sqrt(value / all))];
    return value ? element('td', formats.count(value),
                           {background: color.css, color: color.dark ? '#fff' : '#111'}) : '';
  };
  fillTable('operations', kinds.map(list => [
    list[0].kind, formats.count(count(list)), percent(count(list), all),
    formats.bytes(sum(list, each => each.bytes)),
    percent(count(list.filter(each => each.target === 'other host')), count(list)),
    ...sizes.map(size => shaded(count(list.filter(each => sizeOf(each) === size)))),
  ]), ['Kind', 'Count', 'Share', 'Data', 'To other hosts', ...sizes.map(sizeText)]);
}

function drawBatches() {
  const titles = {'one-sided': 'One-sided operations', 'aggregated': 'Aggregated operations'};
  const panels = data.batches.map(batches => element('div', [
    element('h3', titles[batches.kind]),
    faint(batches.count ? `${formats.count(batches.count)} batches, on average ` +
      `${formats.bytes(batches.bytes / batches.count)}, ${percent(batches.bytes, batches.capacity)} full.`
      : 'None traveled in batches.')]));
  $('batches').replaceChildren(...panels);
  data.batches.forEach((batches, i) => {
    if (!batches.count) return;
    const bars = batches.count_by_tenths_full.map((count, tenth) => ({
      parts: [{color: style('--accent'), value: count / batches.count}],
      tip: `${10 * tenth}% to ${10 * tenth + 10}% full: ${count.toLocaleString()} batches`,
    }));
    drawBars(panels[i].appendChild(element('canvas', [])), 170, bars, 1, {
      title: 'Share of batches, by how full they left',
      ticks: () => range(6).map(fifth => [2 * fifth, 20 * fifth + '%']),
    });
  });
}

function drawWaits() {
  const totals = new Map(), series = style('--series').split(' ');
  for (const pe of data.pes)
    for (const wait of pe.waits) totals.set(wait.in, (totals.get(wait.in) || 0) + wait.ns);
  const timeIn = name => pe => sum(pe.waits, wait => wait.in === name ? wait.ns : 0);
  const named = [...totals].sort((a, b) => b[1] - a[1]).slice(0, series.length)
    .map(([name], i) => ({name, color: series[i], ns: timeIn(name)}));
  const routines = [...named, {
    name: 'elsewhere', color: style('--rest'),
    ns: pe => Math.max(0, pe.waited_ns - sum(named, routine => routine.ns(pe))),
  }].filter(routine => sum(data.pes, routine.ns));

  // Where PEs share a bar it shows the one that waited least, since the others may wait for it.
  const share = pe => pe.waited_ns / threadTime(pe), canvas = $('waits');
  const merge = powerOfTwoAbove(2 * data.n_pes / (canvas.clientWidth - 60));
  const byShare = pes => pes.sort((a, b) => share(data.pes[a]) - share(data.pes[b]));
  const bars = range(Math.ceil(data.n_pes / merge)).map(bar => {
    const number = byShare(range(Math.min(merge, data.n_pes - bar * merge)).map(i => bar * merge + i))[0];
    const pe = data.pes[number];
    return {
      parts: routines.map(({color, ns}) => ({color, value: ns(pe) / threadTime(pe)})),
      tip: [`PE ${number} on ${pe.host_name}: ${formats.time(pe.waited_ns)}, ${percent(share(pe), 1)}`,
            ...pe.waits.map(wait => `${formats.time(wait.ns)} in ${wait.in}`)].join('\n'),
    };
  });
  const most = largest(data.pes.map(share));
  drawBars(canvas, 280, bars, [0.02, 0.04, 0.2, 0.4].find(top => top >= most) ?? 1, {
    title: 'PE',
    ticks: step => range(bars.length).filter(bar => bar % powerOfTwoAbove(44 / step) === 0)
      .map(bar => [bar + 0.5, bar * merge]),
  });

  $('waits-note').textContent = [
    'The share of the run that each PE spent in waits. Loops of tests and polls do not count.',
    data.pes.some(pe => pe.waiting_threads > 1) && 'Threads of a PE are averaged.',
    merge > 1 && `Each bar shows the one of ${merge} PEs that waited least.`,
  ].filter(Boolean).join(' ');
  const time = sum(data.pes, threadTime);
  fillTable('routines', routines.map(({name, color, ns}) => [
    [Object.assign(element('span', [], {background: color}), {className: 'swatch'}), name],
    percent(sum(data.pes, ns), time)]), ['Waiting in', 'Of the run']);
  fillTable('least', byShare(range(data.n_pes)).slice(0, Math.min(4, data.n_pes >> 1)).map(number => {
    const pe = data.pes[number];
    return [`PE ${number}`, formats.time(pe.waited_ns), percent(share(pe), 1)];
  }));
}

function drawTraffic() {
  drawMap();
  drawBusiest();
}

function drawAll() {
  drawSummary();
  drawTraffic();
  drawOperations();
  drawBatches();
  drawWaits();
}

for (const id of ['metric', 'scale', 'self']) $(id).onchange = drawTraffic;
$('place').onchange = drawOperations;
$('whole').onclick = () => {
  view = WHOLE;
  drawMap();
};
let resizing;
onresize = () => {
  clearTimeout(resizing);
  resizing = setTimeout(drawAll, 100);
};
matchMedia('(prefers-color-scheme: dark)').onchange = drawAll;
drawAll();
