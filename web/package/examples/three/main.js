// A fire among standing stones, which hide it, and a wisp that weaves between them.
import { loadParticles } from 'mote-engine/three';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

// With half floats and a tone mapping, light adds up as it should.
const renderer = new THREE.WebGLRenderer({
  antialias: true,
  outputBufferType: THREE.HalfFloatType,
});
renderer.toneMapping = THREE.ACESFilmicToneMapping;
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

const scene = new THREE.Scene();
scene.background = new THREE.Color('#141c33');
scene.fog = new THREE.Fog('#141c33', 8, 24);

const rock = new THREE.MeshLambertMaterial({ color: '#8d8a86', flatShading: true });
const ground = new THREE.Mesh(
  new THREE.CircleGeometry(40).rotateX(-Math.PI / 2),
  new THREE.MeshLambertMaterial({ color: '#4f5a48' }),
);
ground.receiveShadow = true;
scene.add(ground, new THREE.HemisphereLight('#6f8cff', '#201810', 0.7));

for (let i = 0; i < 8; i++) {
  const height = 1.7 + 0.4 * Math.sin(5 * i);
  const stone = new THREE.Mesh(new THREE.CylinderGeometry(0.22, 0.36, height, 5), rock);
  stone.position.setFromCylindricalCoords(2.6, (i * Math.PI) / 4, height / 2 - 0.05);
  stone.rotation.set(0.06 * Math.sin(3 * i), i, 0.06 * Math.cos(7 * i));
  stone.castShadow = true;
  scene.add(stone);
}

const firelight = new THREE.PointLight('#ff8a3c');
firelight.position.y = 0.8;
firelight.castShadow = true;
const lantern = new THREE.PointLight('#46c8ff', 3);
scene.add(firelight, lantern);

// All of mote: each effect follows its parent, and advances as frames are rendered.
scene.add(await loadParticles(renderer, new URL('fire.yaml', import.meta.url)));
lantern.add(await loadParticles(renderer, new URL('wisp.yaml', import.meta.url)));

const camera = new THREE.PerspectiveCamera(40);
camera.position.set(0.9, 2.3, 8);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.y = 0.9;
controls.maxPolarAngle = 1.6;
controls.update();

function resize() {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

let [time, last] = [0, 0];
renderer.setAnimationLoop((now) => {
  time += Math.min((now - last) / 1000, 0.05);
  last = now;

  const angle = 0.9 * time - 1;
  const radius = 2.6 + 0.75 * Math.cos(4 * angle);
  lantern.position.setFromCylindricalCoords(radius, angle, 1 + 0.35 * Math.sin(1.3 * time));
  firelight.intensity = 30 + 4 * Math.sin(11 * time) * Math.sin(4.3 * time);
  renderer.render(scene, camera);
});
