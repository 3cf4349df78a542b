// Labelled controls, one to a line.

import type { Scale } from '../tuning/field.js';
import { element, fillTrack } from './dom.js';

export interface Row<Value> {
  readonly element: HTMLElement;
  show(value: Value, remark?: string): void;
}

let rowCount = 0;

/** A number that someone typed keeps its digits. One that was computed is rounded to fit its field. */
function shortened(value: number): number {
  const typed = Number(value.toPrecision(5));
  return Math.abs(typed - value) <= 1e-7 * Math.abs(value) ? typed : Number(value.toPrecision(3));
}

/** A slider and a number field for one value. `onChange` is told whether the value is final, or a drag goes on. */
export function numberRow(scale: Scale, onChange: (value: number, final: boolean) => void): Row<number> {
  const { label, unit, help = '', range, bounds = range, step } = scale;
  const id = `row-${rowCount++}`;
  const slider = element('input', { type: 'range', min: `${range[0]}`, max: `${range[1]}`, step: `${step}` });
  const field = element('input', { type: 'number', id, min: `${bounds[0]}`, max: `${bounds[1]}`, step: 'any' });
  const name = element('label', { htmlFor: id, id: `${id}-name`, title: help }, label);
  const note = element('p', { className: 'note', id: `${id}-note` });
  if (unit) name.append(' ', element('small', {}, unit));
  for (const control of [slider, field]) {
    control.setAttribute('aria-labelledby', name.id);
    control.setAttribute('aria-describedby', note.id);
  }

  let shown = 0;
  let isDragged = false;
  const show = (value: number, remark = note.textContent): void => {
    shown = value;
    // The slider grows to hold a number that lies beyond its ends, and does not shrink under the pointer.
    if (!isDragged) [slider.min, slider.max] = [`${range[0]}`, `${range[1]}`];
    if (value > Number(slider.max) + step)
      slider.max = `${Math.min(Math.ceil((1.25 * value) / step) * step, bounds[1])}`;
    if (value < Number(slider.min) - step)
      slider.min = `${Math.max(Math.floor((1.25 * value) / step) * step, bounds[0])}`;
    slider.valueAsNumber = value;
    field.valueAsNumber = shortened(value);
    note.textContent = remark;
    fillTrack(slider);
  };
  const type = (value: number): void => {
    if (Number.isFinite(value)) onChange(Math.min(Math.max(value, bounds[0]), bounds[1]), true);
    // What was refused or clamped gives way to what holds.
    show(shown);
  };
  slider.addEventListener('input', () => {
    isDragged = true;
    onChange(slider.valueAsNumber, false);
  });
  // A drag that ends where it began gives no `change`.
  for (const ending of ['change', 'pointerup', 'blur']) {
    slider.addEventListener(ending, () => {
      if (isDragged) onChange(slider.valueAsNumber, true);
      isDragged = false;
    });
  }
  field.addEventListener('change', () => type(field.valueAsNumber));
  field.addEventListener('keydown', (event) => {
    // A field that takes any number would step by 1.
    if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    type(field.valueAsNumber + (event.key === 'ArrowUp' ? step : -step));
  });
  return { element: element('div', { className: 'row' }, name, slider, field, note), show };
}

/** A menu of `choices`, which are values and their labels. Any other value shows as mixed. */
export function choiceRow(
  label: string,
  choices: readonly (readonly [string, string])[],
  onChange: (value: string) => void,
): Row<string> {
  const id = `row-${rowCount++}`;
  const mixed = element('option', { hidden: true, disabled: true }, 'Mixed');
  const menu = element('select', { id }, mixed, ...choices.map(([value, text]) => new Option(text, value)));
  menu.addEventListener('change', () => onChange(menu.value));
  return {
    element: element('div', { className: 'row' }, element('label', { htmlFor: id }, label), menu),
    show(value) {
      menu.selectedIndex = 1 + choices.findIndex(([choice]) => choice === value);
    },
  };
}

export function switchRow(label: string, onChange: (on: boolean) => void): Row<boolean> {
  const box = element('input', { type: 'checkbox', role: 'switch' });
  box.addEventListener('change', () => onChange(box.checked));
  return {
    element: element('label', { className: 'check' }, box, label),
    show(on) {
      box.checked = on;
    },
  };
}
