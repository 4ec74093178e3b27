// The peer three.quarks, running the effect of embers.yaml. It speaks the protocol of remote.h.
import { createInterface } from "node:readline";
import { MeshBasicMaterial, Scene } from "three";
import {
    ConstantValue, IntervalValue, LimitSpeedOverLife, ParticleSystem, SphereEmitter,
    TurbulenceField, Vector3,
} from "three.quarks";

// Its noise is shuffled at random, and the mean speed depends on the shuffle. So every run gets the
// same one, from Park and Miller's generator.
let state = 1;
const systemRandom = Math.random;
Math.random = () => (state = state * 16807 % 2147483647) / 2147483647;

const DRAG = 1;
const uniform = (value) => new Vector3(value, value, value);

// Its drag is a speed limit of 0, whose damping it multiplies by 20. Its turbulence is three noises,
// whose multiplier here gives about the strength of mote's.
const embers = new ParticleSystem({
    shape: new SphereEmitter({ radius: 0 }),
    emissionOverTime: new ConstantValue(50000),
    startSpeed: new ConstantValue(3),
    startLife: new IntervalValue(1.5, 2.5),
    material: new MeshBasicMaterial(),
    behaviors: [
        new TurbulenceField(uniform(3), 1, uniform(3), new Vector3(0.3, 0.5, 0.7)),
        new LimitSpeedOverLife(new ConstantValue(0), DRAG / 20),
    ],
});
Math.random = systemRandom;
new Scene().add(embers.emitter);

// Only the simulation: no renderer is given its points.
function step() {
    const start = performance.now();
    embers.update(1 / 60);
    return (performance.now() - start) / 1000;
}

const answers = {
    step,
    count: () => embers.particleNum,
    speed: () => embers.particles.slice(0, embers.particleNum)
        .reduce((sum, point) => sum + point.velocity.length(), 0) / embers.particleNum,
};
for await (const question of createInterface({ input: process.stdin }))
    console.log(answers[question]());
