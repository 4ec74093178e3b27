// The icons, from Lucide. They are decoration: the control that holds one carries the label.
import * as lucide from 'lucide';

const ICONS = {
  alert: lucide.TriangleAlert,
  camera: lucide.Focus,
  check: lucide.Check,
  chevron: lucide.ChevronDown,
  close: lucide.X,
  code: lucide.Code,
  copy: lucide.Copy,
  down: lucide.ArrowDown,
  download: lucide.Download,
  eye: lucide.Eye,
  'eye-off': lucide.EyeOff,
  file: lucide.File,
  gallery: lucide.LayoutGrid,
  help: lucide.Keyboard,
  image: lucide.Image,
  link: lucide.Link,
  loop: lucide.Repeat,
  microphone: lucide.Mic,
  midi: lucide.KeyboardMusic,
  open: lucide.FolderOpen,
  pause: lucide.Pause,
  play: lucide.Play,
  plus: lucide.Plus,
  redo: lucide.Redo2,
  reset: lucide.RotateCcw,
  restart: lucide.SkipBack,
  save: lucide.Save,
  search: lucide.Search,
  sidebar: lucide.PanelRight,
  sliders: lucide.SlidersHorizontal,
  stats: lucide.Activity,
  'step-back': lucide.StepBack,
  'step-forward': lucide.StepForward,
  trash: lucide.Trash2,
  undo: lucide.Undo2,
  up: lucide.ArrowUp,
  video: lucide.Film,
};

export type IconName = keyof typeof ICONS;

export function icon(name: IconName): SVGElement {
  return lucide.createElement(ICONS[name], { class: 'icon', 'aria-hidden': 'true' });
}
