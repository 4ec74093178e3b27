// mote's npm package, running embers.yaml on as many threads as its argument says. It speaks the
// protocol of remote.h.
import { createInterface } from "node:readline";
import { createMote } from "../../web/package/dist/mote.js";

const mote = await createMote({ threads: Number(process.argv[2]) });
const sim = (await mote.load(new URL("embers.yaml", import.meta.url))).createSim();

function step() {
    const start = performance.now();
    sim.step();
    return (performance.now() - start) / 1000;
}

function speed() {
    const [x, y, z] = ["x", "y", "z"].map((axis) => sim.column("embers", `vel.${axis}`));
    return x.reduce((sum, _, i) => sum + Math.hypot(x[i], y[i], z[i]), 0) / x.length;
}

const answers = { step, speed, count: () => sim.count() };
for await (const question of createInterface({ input: process.stdin }))
    console.log(answers[question]());
