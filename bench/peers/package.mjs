// mote's npm package, running a scene. It speaks the protocol of remote.h.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { createMote } from "../../web/package/dist/mote.js";

const [scene, system, threads] = process.argv.slice(2);
const mote = await createMote({ threads: Number(threads) });
const sim = (await mote.load(pathToFileURL(scene))).createSim();

function step() {
    const start = performance.now();
    sim.step();
    return (performance.now() - start) / 1000;
}

function speed() {
    const [x, y, z] = ["x", "y", "z"].map((axis) => sim.column(system, `vel.${axis}`));
    return x.reduce((sum, _, i) => sum + Math.hypot(x[i], y[i], z[i]), 0) / x.length;
}

const answers = { step, speed, count: () => sim.count() };
for await (const question of createInterface({ input: process.stdin }))
    console.log(answers[question]());
