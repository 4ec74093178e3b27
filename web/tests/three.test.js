// mote-engine/three in Chromium: the pixels that each of three.js's renderers gives.
/* global createStage */
import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { PNG } from 'pngjs';
import { useEnginePage } from './support/engine-page.js';
import { assertNear } from './support/near.js';

function useStage(options) {
  const inPage = useEnginePage(options);
  before(async () => {
    const build = '/web/node_modules/three/build/three';
    const imports = {
      three: `${build}.module.js`,
      'three/webgpu': `${build}.webgpu.js`,
      'three/tsl': `${build}.tsl.js`,
    };
    await inPage.page.addScriptTag({ type: 'importmap', content: JSON.stringify({ imports }) });
    await inPage(async () => {
      Object.assign(globalThis, await import('/web/tests/support/three-stage.js'));
    });
  });
  return inPage;
}

const still = (name, position, layer) =>
  `{name: ${name}, emit: [point: {position: [${position}], count: 1, speed: 0}], draw: [${layer}]}`;

// A red dot, a green card, a blue cube and a white rope, each across x = 0.
const ONE_OF_EACH = `[
  ${still('dot', '0, 3, 0', 'sprites: {size: 1.5, color: [1, 0, 0]}')},
  ${still('card', '0, 1, 0', 'sprites: {size: 1.5, shape: disc, color: [0, 1, 0]}')},
  ${still('cube', '0, -1, 0', 'meshes: {size: 1.2, color: [0, 0, 1]}')},
  {name: rope, emit: [rope: {count: 200, from: [-2, -3, 0], to: [2, -3, 0]}],
   draw: [lines: {width: 0.5, color: [1, 1, 1]}]}]`;

const TRAIL = `[{name: trail, emit: [point: {position: [1, 0, 0], per_metre: 8, speed: 0, life: 9}],
  draw: [sprites: {size: 0.5}]}]`;

const fromSrgb = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
const toSrgb = (v) => 255 * (1.055 * v ** (1 / 2.4) - 0.055);

// A flipbook of two frames, whose upper halves are red and blue, and whose lower halves are clear.
function flipbook() {
  const png = new PNG({ width: 16, height: 8 });
  for (let i = 0; i < 64; i++)
    png.data.set(i % 16 < 8 ? [255, 0, 0, 255] : [0, 0, 255, 255], 4 * i);
  return [...PNG.sync.write(png)];
}

function testOcclusion(inPage, kind) {
  test('a wall hides each kind of layer, in both projections', async () => {
    const results = await inPage(
      async ([kind, systems]) => {
        const { THREE, scene, add, render } = await createStage(kind);
        await add(systems);
        const wall = new THREE.Mesh(new THREE.PlaneGeometry(8, 16));
        wall.material.color.set(0);
        scene.add(wall);

        const flat = new THREE.OrthographicCamera(-4, 4, 4, -4, -20, 20);
        const column = (x) => [3, 1, -1, -3].map((y) => [x, y]);
        return [undefined, flat].map((camera) => {
          wall.position.set(-4, 0, -2);
          const behind = render(camera).lit(...column(-0.3), ...column(3));
          wall.position.z = 2;
          const { at, lit } = render(camera);
          const hues = column(0.3).map((place) => at(...place).map((byte) => Number(byte > 90)));
          return [behind, lit(...column(-0.3)), hues].map((list) => list.flat().join(''));
        });
      },
      [kind, ONE_OF_EACH],
    );
    const expected = ['11110000', '0000', '100010001111'];
    assert.deepEqual(results, [expected, expected]);
  });
}

function testPictures(inPage, kind) {
  testOcclusion(inPage, kind);

  test('the sim follows its parent, and emits along the path but not across a teleport', async () => {
    const found = await inPage(
      async ([kind, systems]) => {
        const { THREE, scene, add, render } = await createStage(kind);
        const arm = new THREE.Group().translateX(-3).rotateZ(Math.PI / 2);
        arm.scale.setScalar(2);
        scene.add(arm);
        const trail = await add(systems, { parent: arm });
        const look = () =>
          render().lit([-2.5, 1], [0, 1], [2.5, 1], [0, 0], [3, -1], [0, -2]).join('');
        const go = (x) => {
          arm.position.x = x;
          trail.advance(0.1);
          return look();
        };

        const pictures = [go(-3), go(-2), go(3)];
        arm.position.y = -3;
        trail.teleport();
        return [...pictures, go(-3)];
      },
      [kind, TRAIL],
    );
    assert.deepEqual(found, ['000000', '100000', '111000', '111001']);
  });

  test("many faint dots add up to a disc's light, times the exposure", async () => {
    const bytes = await inPage(async (kind) => {
      const { add, render } = await createStage(kind);
      const systems = `[{name: a, emit: [point: {count: 40, speed: 0, color: [1, 0.5, 0, 0.5]}],
        draw: [sprites: {size: 1, color: [0.005, 0.005, 0.005]}]}]`;
      await add(systems, { exposure: 2, unitsPerMetre: 2 });
      return render().bytes;
    }, kind);

    const decode = kind === 'webgl' ? (v) => -Math.log(1 - v) / 3 : fromSrgb;
    const sums = [0, 0, 0, 0];
    bytes.forEach((byte, i) => (sums[i % 4] += decode(byte / 255)));
    const light = Math.PI * 8 ** 2 * 40 * 0.5 * 0.005 * 2;
    assertNear(sums.slice(0, 3), [light, light / 2, 0], 0.04 * light);
  });

  test('cards keep their colours, their order, their textures and their frames', async () => {
    const square = (color) => `sprites: {size: 2, shape: square, blend: alpha, color: [${color}]}`;
    const systems = `[${still('near', '-2, 0, 0.1', square('0.5, 0.2, 0.1'))},
      ${still('far', '-2, 1, 0', square('0, 1, 0'))},
      {name: book, emit: [point: {position: [2, 0, 0], count: 1, speed: 0, life: 99}],
       draw: [sprites: {size: 3, texture: a.png, frames: [2, 1], fps: 10, blend: alpha, color: [1, 1, 1]}]}]`;
    const colors = await inPage(
      async ([kind, systems, png]) => {
        const { add, render } = await createStage(kind);
        const cards = await add(systems, { files: { 'a.png': new Uint8Array(png) } });
        const { at } = render();
        cards.sim.seek(0.1);
        return [at(-2, 0.5), at(-2, 1.5), at(2, 0.8), at(2, -0.8), render().at(2, 0.8)];
      },
      [kind, systems, flipbook()],
    );
    const expected = [
      [0.5, 0.2, 0.1].map(toSrgb),
      [0, 255, 0],
      [255, 0, 0],
      [0, 0, 0],
      [0, 0, 255],
    ];
    assertNear(colors.flat(), expected.flat(), 3);
  });

  test('an opaque mesh has its texture, which cuts holes where it is clear', async () => {
    const systems = `[${still('cube', '0, 0, 0', 'meshes: {size: 4, color: [1, 1, 1], texture: a.png}')}]`;
    const colors = await inPage(
      async ([kind, systems, png]) => {
        const { add, render } = await createStage(kind);
        await add(systems, { files: { 'a.png': new Uint8Array(png) } });
        const { at } = render();
        return [at(-1, 1), at(1, 1), at(1, -0.7)];
      },
      [kind, systems, flipbook()],
    );
    const hues = colors.map((color) => color.map((byte) => Number(byte > 24)).join(''));
    assert.deepEqual(hues, ['100', '001', '000']);
  });

  test("a grid's image and volume follow the sim and the view, and a mesh can be translucent", async () => {
    const systems = `[
      {name: flat, grid: {cells: [4, 4], size: [2, 2], position: [-2, 0, 0]},
       update: [kernel: {code: 'void main() { Cd = vec4(P.y > 0.0, P.y < 0.0, 0, 1); }'}]},
      {name: fog, grid: {cells: [4, 4, 4], size: [2, 2, 2], position: [2, 0, 0]}, attributes: {heat: float},
       update: [kernel: {code: 'void main() { heat = float(P.y > 0.0); }'}],
       draw: [volume: {emission: heat, range: [0, 1], gradient: [[0, 0, 0], [0, 0, 1]], glow: 2}]},
      ${still('back', '0, 3, -1', 'sprites: {size: 2, shape: square, color: [1, 0, 0]}')},
      ${still('glass', '0, 3, 0', 'meshes: {size: 1, color: [0, 2, 0, 0.4]}')}]`;
    const hues = await inPage(
      async ([kind, systems]) => {
        const { THREE, add, render } = await createStage(kind);
        const { sim } = await add(systems);
        render(new THREE.OrthographicCamera(-40, 40, 40, -40, -20, 20));
        sim.step();
        const { at } = render();
        const seen = [at(-2, 0.6), at(-2, -0.6), at(2, 0.6), at(2, -0.6), at(0, 3)];
        return seen.map((color) => color.map((byte) => Number(byte > 90)).join(''));
      },
      [kind, systems],
    );
    assert.deepEqual(hues, ['100', '010', '001', '000', '110']);
  });

  test('light shows on a canvas with no background, and disposing frees all', async () => {
    const found = await inPage(
      async ([kind, systems]) => {
        const { renderer, scene, add, render } = await createStage(kind);
        const held = () => [renderer.info.memory.geometries, renderer.info.memory.textures];
        scene.background = null;
        render();
        const before = held();

        const first = await add(systems);
        const second = first.clone().translateX(3);
        scene.add(second);
        const look = () => render().lit([0, 3], [0, 1], [3, 3], [3, 1]).join('');
        const pictures = [look()];
        for (const particles of [first, second]) {
          particles.dispose();
          pictures.push(look(), particles.sim.effect.isDisposed);
        }
        return { pictures, before, after: held() };
      },
      [kind, ONE_OF_EACH],
    );
    assert.deepEqual(found.pictures, ['1111', '0011', false, '0000', true]);
    assert.deepEqual(found.after, found.before);
  });
}

describe('with no WebGPU', () => {
  const inPage = useStage();
  describe('WebGLRenderer', () => testPictures(inPage, 'webgl'));

  test('each camera gets its own cards, but a mirror leaves the main ones alone', async () => {
    const found = await inPage(async (systems) => {
      const { THREE, renderer, scene, add, render } = await createStage('webgl');
      await add(systems);
      const side = new THREE.OrthographicCamera(-4, 4, 4, -4, -20, 20).rotateY(Math.PI / 2);
      const look = (camera) => render(camera).lit([0.4, 1])[0];
      const apart = [look(), look(side)];

      const target = new THREE.WebGLRenderTarget(8, 8);
      const mirror = new THREE.Mesh(new THREE.PlaneGeometry()).translateX(3);
      mirror.onBeforeRender = () => {
        mirror.visible = false;
        renderer.setRenderTarget(target);
        renderer.render(scene, side);
        renderer.setRenderTarget(null);
      };
      scene.add(mirror);
      return [...apart, look()];
    }, ONE_OF_EACH);
    assert.deepEqual(found, [1, 1, 1]);
  });

  test("a frame's renders advance the sim once, by at most a twentieth of a second", async () => {
    const times = await inPage(async (systems) => {
      const { add, render } = await createStage('webgl');
      const { sim } = await add(systems, { autoAdvance: true });
      const times = [];
      let clock = 5000;
      for (const milliseconds of [0, 20, 9000]) {
        clock += milliseconds;
        performance.now = () => clock;
        render();
        performance.now = () => clock + 30;
        render();
        await times.push(sim.time);
      }
      delete performance.now;
      return times;
    }, TRAIL);
    assertNear(times, [0, 1 / 60, 4 / 60]);
  });

  test('an effect of your own outlasts its object, and takes your colliders', async () => {
    const found = await inPage(async () => {
      const { loadParticles, renderer } = await createStage('webgl');
      const mote = await globalThis.engine.createMote();
      const colliders = mote.createColliders();
      colliders.add({ shape: 'plane', position: [0, -1, 0] });
      const effect = await mote.load(`mote: 1
systems: [{name: a, emit: [point: {count: 1, speed: 0}], forces: [gravity], update: [collide_world]}]`);
      const particles = await loadParticles(renderer, effect, { colliders });
      particles.sim.step(120);
      const [height] = particles.sim.column('a', 'P.y');
      particles.dispose();
      return [height > -1.01 && height < -0.5, effect.isDisposed];
    });
    assert.deepEqual(found, [true, false]);
  });

  test('misuse throws, and nothing so far has fetched three/webgpu', async () => {
    const run = (work) => inPage(`createStage('webgl').then(${work})`);
    await assert.rejects(
      run(({ loadParticles }) => loadParticles({}, '')),
      /must be a WebGLRenderer or a WebGPURenderer/,
    );
    await assert.rejects(
      run(({ add }) => add('[]', { scale: 2 })),
      /no option "scale"/,
    );

    const fetched = await inPage(() =>
      performance
        .getEntries()
        .map(({ name }) => name)
        .join(),
    );
    assert.match(fetched, /three\.module\.js/);
    assert.doesNotMatch(fetched, /webgpu|tsl|nodes/);
  });

  describe("WebGPURenderer's fallback", () => testOcclusion(inPage, 'webgpu'));
});

describe('with WebGPU', () => {
  const inPage = useStage({ webgpu: true });
  for (const kind of ['webgpu', 'forceWebGL'])
    describe(`WebGPURenderer as ${kind}`, () => {
      test('it has the backend asked for', async () => {
        const isWebgpu = async (kind) =>
          'isWebGPUBackend' in (await createStage(kind)).renderer.backend;
        assert.equal(await inPage(isWebgpu, kind), kind === 'webgpu');
      });
      testPictures(inPage, kind);
    });
});
