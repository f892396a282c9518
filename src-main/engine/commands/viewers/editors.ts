import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, linesOf } from '../../text/bytes.ts';
import { SystemError } from '../../world/errno.ts';
import { baseName } from '../../world/files/paths.ts';
import { editFile, type Voice } from './editing.ts';

const NOTES = 'It opens one file in the editor of the app. Without a screen, use sed -i or a here-document.';

const measured = (text: Bytes): Bytes => `${linesOf(text).length}L, ${text.length}B`;

function counted(text: Bytes): Bytes {
  const { length } = linesOf(text);
  return `${length} ${length === 1 ? 'line' : 'lines'}`;
}

const VI: Voice = {
  flavour: 'vi',
  created: (path) => `"${path}" [New]`,
  opened: (path, text, isWritable) => `"${path}" ${isWritable ? '' : '[readonly] '}${measured(text)}`,
  saved: (path, text) => `"${path}" ${measured(text)} written`,
  failed: (path, reason) =>
    reason === new SystemError('ENOSPC').message
      ? `"${path}" E514: Write error (file system full?)`
      : `"${path}" E212: Can't open file for writing: ${reason}`,
};

const NANO: Voice = {
  flavour: 'nano',
  created: () => 'New File',
  opened: (path, text, isWritable) => (isWritable ? `Read ${counted(text)}` : `File '${path}' is unwritable`),
  saved: (_, text) => `Wrote ${counted(text)}`,
  failed: (path, reason) => `Error writing ${path}: ${reason}`,
};

export const vi = defineCommand({
  name: 'vi',
  aliases: ['vim', 'view'],
  summary: 'edit a file with vim keys',
  usage: '[-R] FILE',
  notes: NOTES,
  options: { readOnly: { flags: '-R', help: 'do not save, as with view' } },
  notSimulated: `-v -e -E -s -d -y -Z -m -M -b -l -C -N -V -D -n -r -L -A -H -T -u -p -o -O -c -S -w -W -x -i -t -q -h
    --cmd --clean --noplugin --not-a-term --ttyfail --startuptime --log`,
  *run(proc, { calledAs, options, operands }): Run {
    return yield* editFile(proc, operands, VI, options.readOnly || baseName(calledAs) === 'view');
  },
});

export const nano = defineCommand({
  name: 'nano',
  aliases: ['editor'],
  summary: 'edit a file',
  usage: '[-v] FILE',
  notes: NOTES,
  options: {
    readOnly: { flags: '-v --view', help: 'do not save' },
    noWrap: { flags: '-w --nowrap', help: 'do not break long lines, which is the default' },
  },
  notSimulated: `-A -B -C -D -E -F -G -H -I -J -K -L -M -N -O -P -Q -R -S -T -U -V -W -X -Y -Z -a -b -c -d -e -f -g -h -i
    -j -k -l -m -n -o -p -q -r -s -t -u -x -y --backup --linenumbers --constantshow --softwrap --tabsize --mouse
    --tabstospaces --autoindent --nonewlines --syntax --restricted --ignorercfiles`,
  *run(proc, { options, operands }): Run {
    return yield* editFile(proc, operands, NANO, options.readOnly);
  },
});
