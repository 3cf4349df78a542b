// The fields of the chosen chain or collider.

import type { Description } from 'tassel';
import type { App } from '../app.js';
import type { Editor, Part } from '../editor.js';
import { colliderFields } from '../tuning/collider-fields.js';
import type { Field } from '../tuning/field.js';
import {
  alikeChains,
  firstNode,
  isSamePart,
  KIND_NAMES,
  nodeName,
  type PartId,
  partLabels,
  type PartList,
} from '../tuning/parts.js';
import { PHYSBONE_FIELDS } from '../tuning/physbone-fields.js';
import { type JointChoice, springFields, swingingJoints } from '../tuning/spring-fields.js';
import { byId, counted, element } from './dom.js';
import { choiceRow, numberRow, type Row, switchRow } from './rows.js';
import { attempt } from './tasks.js';

type Edit<Thing> = (change: (part: Thing) => Thing, final: boolean) => void;

interface FieldRow<Thing> {
  readonly element: HTMLElement;
  show(part: Thing): void;
}

function fieldRow<Thing>(field: Field<Thing>, edit: Edit<Thing>): FieldRow<Thing> {
  const connect = <Value>(
    access: {
      read(part: Thing): Value | undefined;
      write(part: Thing, value: Value): Thing;
      remark?(part: Thing): string;
    },
    makeRow: (onChange: (value: Value, final?: boolean) => void) => Row<Value>,
  ): FieldRow<Thing> => {
    const row = makeRow((value, final = true) => edit((part) => access.write(part, value), final));
    const show = (part: Thing): void => {
      const value = access.read(part);
      row.element.hidden = value === undefined;
      if (value !== undefined) row.show(value, access.remark?.(part));
    };
    return { element: row.element, show };
  };
  if ('range' in field) return connect(field, (onChange) => numberRow(field, onChange));
  if ('choices' in field) return connect(field, (onChange) => choiceRow(field.label, field.choices, onChange));
  return connect(field, (onChange) => switchRow(field.label, onChange));
}

export class Inspector {
  readonly #root = byId('inspector', HTMLElement);
  #built: { readonly unedited: Description; readonly chosen: PartId | undefined } | undefined;
  #refresh: () => void = () => undefined;
  /** These two stay as the visitor left them, from part to part. */
  #tunesAlike = false;
  #showsRare = false;

  constructor(private readonly app: App) {}

  /** It builds its rows only for another part, so that an edit does not take the focus away. */
  show(): void {
    const { editor } = this.app;
    const { chosen, tuning } = editor;
    if (this.#built?.unedited !== tuning.unedited || !isSamePart(this.#built.chosen, chosen)) {
      this.#built = { unedited: tuning.unedited, chosen };
      this.#refresh = () => undefined;
      this.#root.replaceChildren(...(chosen ? this.#build(editor, chosen) : [this.#hint(editor)]));
    }
    this.#refresh();
  }

  #hint({ simulation }: Editor): HTMLElement {
    const text =
      simulation.bones.length > 0
        ? 'Pick a chain or a collider, here or in the view, and tune it while it swings.'
        : 'Nothing on this avatar swings yet. Take the suggested setup, or open a setup file.';
    return element('p', { className: 'note' }, text);
  }

  #build(editor: Editor, chosen: PartId): HTMLElement[] {
    const { list, index } = chosen;
    const reason = editor.tuning.reasons[list][index];
    const head = [this.#heading(editor, chosen), ...(reason ? [element('p', { className: 'reason' }, reason)] : [])];
    if (list === 'physBones') return [...head, ...this.#rows(editor, { list, index }, PHYSBONE_FIELDS)];
    if (list === 'colliders') {
      const scale = editor.body.scales[firstNode(editor.description, chosen)]!.toArray().map(
        (part) => Math.abs(part) || 1,
      );
      return [
        ...head,
        ...this.#rows(editor, { list, index }, colliderFields([scale[0]!, scale[1]!, scale[2]!], editor.body.size)),
      ];
    }
    const choice: JointChoice = { joint: 'all' };
    const rows = this.#rows(
      editor,
      { list, index },
      springFields(choice, editor.tapers),
      this.#jointRow(editor, index, choice),
    );
    return [...head, ...rows];
  }

  #heading({ description, simulation }: Editor, chosen: PartId): HTMLElement {
    const joints = simulation.bones.filter(({ chain }) => isSamePart(chain, chosen)).length;
    const isChain = chosen.list !== 'colliders';
    const about = isChain
      ? `of ${counted(joints, 'joint')}`
      : `on ${nodeName(description, firstNode(description, chosen))}`;
    const title = element('h3', {}, partLabels(description, chosen.list)[chosen.index]!);
    const note = element('p', { className: 'note' }, `${KIND_NAMES[chosen.list]} ${about}`);
    const tug = element('button', { title: 'Pull it aside and let go', hidden: joints === 0 }, 'Tug');
    tug.addEventListener('click', () => {
      const { exhibit, stage } = this.app;
      exhibit.hand.tug(stage.camera.position);
      stage.requestFrame();
    });
    return element('div', { className: 'spread' }, element('div', {}, title, note), tug);
  }

  #jointRow({ description }: Editor, spring: number, choice: JointChoice): HTMLElement[] {
    const joints = swingingJoints(description.springs[spring]!);
    const named = joints.map(
      ({ node }, index) => [`${index}`, `${index + 1}: ${nodeName(description, node)}`] as const,
    );
    const row = choiceRow('Joints', [['all', 'All, in proportion'], ...named], (value) => {
      choice.joint = value === 'all' ? value : Number(value);
      this.#refresh();
    });
    row.show('all');
    return joints.length > 1 ? [row.element] : [];
  }

  #rows<List extends PartList>(
    editor: Editor,
    chosen: PartId<List>,
    fields: Field<Part<List>>[],
    first: HTMLElement[] = [],
  ): HTMLElement[] {
    const alike = alikeChains(editor.description, chosen);
    const together = switchRow(
      `Also tune ${counted(alike.length - 1, 'similar chain')}`,
      (on) => (this.#tunesAlike = on),
    );
    together.show(this.#tunesAlike);
    together.element.hidden = alike.length === 1;

    const edit: Edit<Part<List>> = (change, final) =>
      attempt(() => editor.edit(chosen.list, this.#tunesAlike ? alike : [chosen.index], change, final));
    const rows = fields.map((field) => ({ ...fieldRow(field, edit), isRare: field.isRare ?? false }));
    this.#refresh = () => {
      for (const row of rows) row.show(editor.description[chosen.list][chosen.index]!);
    };

    const elements = (isRare: boolean): HTMLElement[] =>
      rows.filter((row) => row.isRare === isRare).map((row) => row.element);
    const rare = element('div', { className: 'rows' }, ...elements(true));
    const more = element(
      'details',
      { open: this.#showsRare, hidden: !rare.hasChildNodes() },
      element('summary', {}, 'More'),
      rare,
    );
    more.addEventListener('toggle', () => (this.#showsRare = more.open));
    return [together.element, ...first, ...elements(false), more];
  }
}
