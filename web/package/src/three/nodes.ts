// The materials for WebGPURenderer, on either of its backends. glsl.ts has the same shaders for
// WebGLRenderer. This renderer always blends linear light.
import * as t from 'three/tsl';
import {
  type DataArrayTexture,
  type Node,
  NodeMaterial,
  OneFactor,
  type Vector3,
  ZeroFactor,
} from 'three/webgpu';
import {
  DOT_COLUMNS,
  MULTIPLYING,
  PREMULTIPLIED,
  type Shading,
  type Uniform,
  type Uniforms,
  VERTICES_PER_ROW,
} from './shading.ts';

type Float = Node<'float'>;
type Vec2 = Node<'vec2'>;
type Vec3 = Node<'vec3'>;
type Vec4 = Node<'vec4'>;

const scalar = (from: Uniform<number>): Float => t.uniform(0).onObjectUpdate(() => from.value);
const vector = (from: Uniform<Vector3>): Vec3 => t.uniform(from.value);
const floats = (bits: Node): Vec4 => t.intBitsToFloat(bits) as unknown as Vec4;

const corner = t
  .vec2(t.float(t.vertexIndex.div(2)), t.float(t.vertexIndex.mod(2)))
  .mul(2)
  .sub(1);
const isStart = corner.x.lessThan(0);

// The uniforms as nodes, and what the shaders work out from them.
class Lens {
  readonly right: Vec3;
  readonly up: Vec3;
  readonly perspective: Float;
  readonly exposure: Float;
  readonly #eye: Vec3;
  readonly #forward: Vec3;
  readonly #pixel: Float;

  constructor(uniforms: Uniforms) {
    this.right = vector(uniforms.right);
    this.up = vector(uniforms.up);
    this.perspective = scalar(uniforms.perspective);
    this.exposure = scalar(uniforms.exposure);
    this.#eye = vector(uniforms.eye);
    this.#forward = vector(uniforms.forward);
    this.#pixel = scalar(uniforms.pixel);
  }

  depthOf(at: Vec3): Float {
    return at.sub(this.#eye).dot(this.#forward);
  }

  pixelAt(at: Vec3): Float {
    return this.#pixel.mul(t.mix(1, this.depthOf(at), this.perspective));
  }

  toEye(at: Vec3): Vec3 {
    return t.mix(this.#forward.negate(), this.#eye.sub(at), this.perspective).normalize();
  }

  expose(light: Vec3): Vec3 {
    return light.mul(this.exposure).min(6e4);
  }

  material(at: Vec3, lift: Float, color: Vec4): NodeMaterial {
    const lifted = at.add(this.toEye(at).mul(lift.min(this.depthOf(at).abs().mul(0.5))));
    const clip = t.cameraProjectionMatrix.mul(t.modelViewMatrix.mul(t.vec4(lifted, 1)));
    const material = new NodeMaterial();
    material.vertexNode = t.select(at.dot(at).lessThan(1e24), clip, t.vec4(0, 0, 1e20, 1));
    material.colorNode = color;
    material.fog = false;
    return material;
  }
}

const spot = (p: Vec2): Float => p.dot(p).oneMinus().max(0).pow2().pow2();

// The renderer's last pass divides by alpha, so on a clear canvas light needs some.
const alphaOf = (light: Vec3): Float => light.r.max(light.g).max(light.b).mul(-4).exp().oneMinus();

// `image` has the texture, the frame, and 1 if it repeats.
function lookUp(frames: DataArrayTexture, image: Vec3, p: Vec2, blur: Float, slopes: Vec4): Vec4 {
  const frame = image.y;
  const { width, height, depth } = frames.image;
  const size = t.vec2(width, height);
  const zoom = blur.mul(0.5).add(0.5);
  const texels = zoom.mul(slopes.xy.mul(size).length().max(slopes.zw.mul(size).length()));
  const level = texels.max(blur.mul(height)).max(1).log2();
  const ramp = p.abs().oneMinus().mul(zoom).div(blur.max(1e-6)).saturate();
  const edge = t.select(blur.greaterThan(0), ramp, t.vec2(1));
  const first = t.int(frame);
  const uv = p.mul(zoom).add(0.5);
  const u = t.mix(uv.x, p.x.mul(0.5).add(0.5).fract(), image.z);
  const at = (layer: Node): Vec4 => t.texture(frames, t.vec2(u, uv.y), level).depth(layer);
  const fade = edge.x.max(image.z).mul(edge.y);
  return t.mix(at(first), at(first.add(1).mod(depth)), frame.fract()).mul(fade);
}

// A ribbon's segment may narrow. Dividing by its width at each pixel hides its diagonal.
function cards(
  lens: Lens,
  textures: DataArrayTexture[],
  finish: (exposed: Vec4, own: Vec4) => Vec4,
): NodeMaterial {
  const ofEnd = (name: string): Vec4 =>
    t.select(
      isStart,
      floats(t.attribute(`start${name}`, 'ivec4')),
      floats(t.attribute(`end${name}`, 'ivec4')),
    );
  const [middle, side] = [ofEnd('Middle'), ofEnd('Side')];
  const sheet = t.attribute<'ivec3'>('sheet', 'ivec3');
  const width = side.xyz.length().add(1e-12);
  const coords = t.varying(t.vec4(middle.w.mul(2).sub(1), corner.y.mul(width), width, side.w));
  const image = t
    .varying(t.vec3(t.float(sheet.x), floats(sheet).y, t.step(2, middle.w)))
    .setInterpolation('flat');
  const tint = t.varying(ofEnd('Color'));

  const color = t.Fn(() => {
    const p = t.vec2(coords.x, coords.y.div(coords.z)).toVar();
    const slopes = t.vec4(p.dFdx(), p.dFdy()).toVar();
    const texel = t.vec4(spot(p)).toVar();
    textures.forEach((frames, i) => {
      t.If(image.x.equal(i), () => {
        texel.assign(lookUp(frames, image, p, coords.w, slopes));
      });
    });
    const result = tint.mul(texel);
    return finish(t.vec4(lens.expose(result.rgb), result.a.min(1)), result);
  })();

  const at = middle.xyz.add(side.xyz.mul(corner.y));
  const material = lens.material(at, floats(sheet).z.mul(0.5), color);
  material.setValues(PREMULTIPLIED);
  return material;
}

export const nodes: Shading = {
  dots(uniforms, { size, color, columns }) {
    const lens = new Lens(uniforms);
    const read = (name: keyof typeof DOT_COLUMNS): Float =>
      DOT_COLUMNS[name] in columns ? t.attribute<'float'>(name, 'float') : t.float(1);

    const at = t.vec3(read('dotX'), read('dotY'), read('dotZ'));
    const radius = read('dotScale')
      .max(1e-12)
      .mul(size / 2);
    const reach = radius.mul(Math.sqrt(3)).max(lens.pixelAt(at).mul(2));
    const fade = lens.depthOf(at).div(radius).sub(1).div(3).saturate();
    const nearFade = t.mix(1, fade, lens.perspective);
    const gain = read('dotAlpha').max(0).mul(5).mul(nearFade).mul(radius.div(reach).pow2());
    const own = t.vec3(read('dotRed'), read('dotGreen'), read('dotBlue')).max(0);
    const peak = t.varying(own.mul(t.vec3(...color)).mul(gain));
    const light = lens.expose(peak.mul(spot(t.varying(corner))));

    const aside = lens.right.mul(corner.x).add(lens.up.mul(corner.y));
    const place = at.add(aside.mul(reach).mul(nearFade.sign()));
    const material = lens.material(place, radius, t.vec4(light, alphaOf(light)));
    material.setValues({ ...PREMULTIPLIED, blendDst: OneFactor });
    return material;
  },

  cards: (uniforms, textures) => cards(new Lens(uniforms), textures, (color) => color),

  tints(uniforms, textures) {
    const material = cards(new Lens(uniforms), textures, (_, tint) =>
      t.vec4(tint.rgb.add(tint.a.oneMinus()).saturate(), 1),
    );
    material.setValues(MULTIPLYING);
    return material;
  },

  cardAlpha(uniforms, textures) {
    const material = cards(new Lens(uniforms), textures, (color) =>
      t.vec4(0, 0, 0, t.select(color.a.greaterThan(0), t.float(0), alphaOf(color.rgb))),
    );
    material.setValues({ blendSrc: ZeroFactor, blendDst: OneFactor });
    return material;
  },

  triangles(uniforms, skin) {
    const lens = new Lens(uniforms);
    const [from, lightColor] = [vector(uniforms.lightFrom), vector(uniforms.lightColor)];
    const read = (name: string): Vec3 => t.attribute<'vec3'>(name, 'vec3');
    const origin = t.attribute<'vec4'>('origin', 'vec4');
    const rotation = t.attribute<'vec4'>('rotation', 'vec4');
    const rotate = (v: Vec3): Vec3 =>
      v.add(rotation.xyz.cross(rotation.xyz.cross(v).add(v.mul(rotation.w))).mul(2));

    const at = origin.xyz.add(rotate(read('vertex')).mul(origin.w));
    const color = read('vertexColor').mul(read('tint'));
    const shade = (n: Vec3): Vec3 => {
      const facing = n.dot(from);
      const direct = facing.max(0).mul(facing.mul(0.7).add(0.3)).sub(facing.min(0).mul(0.12));
      const sheen = n
        .dot(from.add(lens.toEye(at)).normalize())
        .max(1e-3)
        .pow(32);
      const ambient = vector(uniforms.ambient).mul(n.dot(vector(uniforms.sky)).mul(0.6).add(1));
      const diffuse = color.mul(ambient.add(lightColor.mul(direct)));
      const lit = diffuse.add(lightColor.mul(color.mul(0.44).add(0.03)).mul(sheen));
      return t.varying(lit).setInterpolation('perspective', 'centroid');
    };

    const normal = rotate(read('vertexNormal'));
    const seen = t.mix(shade(normal.negate()), shade(normal), t.faceDirection.max(0));
    const texel = skin
      ? t.texture(skin, t.attribute<'vec2'>('vertexUv', 'vec2')).depth(t.int(0))
      : t.vec4(1);
    const shown = t.Fn(() => {
      if (skin) texel.a.lessThan(0.5).discard();
      return t.vec4(lens.expose(seen.mul(texel.rgb).div(texel.a)), 1);
    });
    return lens.material(at, t.float(0), shown());
  },

  // A segment is a quad round a capsule, measured in radii, and shaded as a tube.
  lines(uniforms, vertices, width) {
    const lens = new Lens(uniforms);
    const ends = t.attribute<'ivec2'>('ends', 'ivec2');
    const stride = vertices.image.width / VERTICES_PER_ROW;
    const fetch = (index: Node<'int'>, offset: number): Vec3 => {
      const [column, row] = [index.mod(VERTICES_PER_ROW).mul(stride), index.div(VERTICES_PER_ROW)];
      const read = (k: number): Float =>
        t.textureLoad(vertices, t.ivec2(column.add(offset + k), row)).r;
      return t.vec3(read(0), read(1), read(2));
    };

    const [start, end] = [fetch(ends.x, 0), fetch(ends.y, 0)];
    const middle = start.add(end).mul(0.5);
    const side = lens.toEye(middle).cross(end.sub(start)).add(lens.up.mul(1e-9)).normalize();
    const along = side.cross(lens.toEye(middle));
    const radius = scalar(width).max(lens.pixelAt(middle)).mul(0.5);
    const span = end.sub(start).dot(along).div(radius).max(0);
    const light = lens.up.mul(0.45).sub(lens.right.mul(0.5));
    const isEnd = corner.x.max(0);

    const coords = t.varying(t.vec3(span.mul(isEnd).add(corner.x), corner.y, span));
    const tint = t.varying(t.mix(fetch(ends.x, 6), fetch(ends.y, 6), isEnd));
    const lit = t.varying(t.vec2(along.dot(light), side.dot(light)));
    const aside = t.vec2(coords.x.sub(coords.x.clamp(0, coords.z)), coords.y.clamp(-1, 1));
    const falloff = aside.dot(aside).oneMinus();
    const shade = falloff.max(0).sqrt().mul(0.75).add(aside.dot(lit)).max(0).add(0.2);

    const at = t
      .mix(start, end, isEnd)
      .add(along.mul(corner.x).add(side.mul(corner.y)).mul(radius));
    const material = lens.material(at, radius, t.vec4(lens.expose(tint.mul(shade)), 1));
    material.maskNode = falloff.greaterThanEqual(0);
    return material;
  },
};
