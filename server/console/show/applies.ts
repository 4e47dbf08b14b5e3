// Which parameters have a say in a camera's picture, given its mode, subject and fit. The page shows
// only those. A parameter that is not listed here always applies, so a new one needs nothing.
import type { Client, ParamName } from 'camsync';

export interface Rig {
  /** It stands where `anchor` or a rail puts it, and is aimed from there. */
  mounted: boolean;
  orbits: boolean;
  /** `yaw` and `pitch` turn it: an orbit, or a mounted camera with nothing to aim at. */
  angled: boolean;
  eye: boolean;
  onRail: boolean;
  target: boolean;
  group: boolean;
  subject: boolean;
  mode: string;
  /** `none` while there is no subject to fit. */
  fit: string;
  isSet(name: ParamName): boolean;
}

export function rigOf(client: Client, camera: string): Rig {
  const isSet = (name: ParamName): boolean => Boolean(client.get(camera, name));
  const mode = client.get(camera, 'mode');
  const [target, group] = [client.get(camera, 'target') !== null, client.get(camera, 'group').length > 0];
  const subject = target || group;
  const [mounted, eye] = [mode === 'turret' || mode === 'rail', mode === 'eye'];
  const orbits = !mounted && !eye;
  const aimless = !subject && !isSet('height') && client.get(camera, 'look_at') === null;
  const onRail = mode === 'rail' && client.rails().some(({ name }) => name === client.get(camera, 'rail'));
  const fit = subject && !eye ? client.get(camera, 'fit') : 'none';
  return {
    mounted,
    orbits,
    angled: orbits || (mounted && aimless),
    eye,
    onRail,
    target,
    group,
    subject,
    mode,
    fit,
    isSet,
  };
}

const RULES: [names: ParamName[], applies: (rig: Rig) => boolean][] = [
  [['yaw', 'pitch', 'spin'], (rig) => rig.angled],
  [['distance'], (rig) => rig.orbits && rig.fit !== 'move'],
  [['side', 'crane_period'], (rig) => rig.orbits],
  [['bank'], (rig) => rig.orbits && rig.target && !rig.group],
  [['height'], (rig) => !(rig.group && rig.fit === 'move')],
  [['fov'], (rig) => rig.fit !== 'zoom'],
  [['anchor'], (rig) => !rig.subject || (rig.mounted && !rig.onRail)],
  [
    ['position_smoothing', 'deadzone', 'aim_lock', 'max_lag', 'look_ahead', 'keep_in', 'teleport'],
    (rig) => rig.subject && !rig.eye,
  ],
  [['rotation_smoothing'], (rig) => rig.target && !rig.group && rig.orbits && rig.mode !== 'world'],
  [['max_turn'], (rig) => rig.target && !rig.group && rig.orbits && rig.mode !== 'world'],
  [['fallback'], (rig) => rig.target && !rig.group],
  [['group', 'avoid'], (rig) => !rig.eye],
  [['fit'], (rig) => rig.subject && !rig.eye],
  [['frame'], (rig) => rig.fit !== 'none'],
  [['weights'], (rig) => rig.group],
  [
    ['padding', 'radii', 'margin_left', 'margin_right', 'margin_top', 'margin_bottom'],
    (rig) => rig.group && rig.fit !== 'none',
  ],
  [['fov_min', 'fov_max'], (rig) => rig.fit === 'zoom'],
  [['crane_sweep', 'crane_rise', 'crane_dolly'], (rig) => rig.orbits && rig.isSet('crane_period')],
  [['rail', 'rail_follow'], (rig) => rig.mode === 'rail'],
  [['rail_at', 'rail_speed'], (rig) => rig.mode === 'rail' && !rig.isSet('rail_follow')],
  [['turn_radius', 'recenter'], (rig) => rig.mode === 'chase' && !rig.group],
  [['shake_rate', 'shake_bias', 'shake_seed'], (rig) => rig.isSet('shake')],
  [['avoid_style', 'avoid_players', 'min_distance'], (rig) => !rig.eye && rig.isSet('avoid')],
];

export function applies(name: ParamName, rig: Rig): boolean {
  return RULES.every(([names, rule]) => !names.includes(name) || rule(rig));
}
