"""Uses mote through ctypes alone: test_ctypes.py LIBMOTE LIBMOTE_IO

It copies no default. Where a struct is only read, it declares just the first few fields, so an
array can be walked only by the library's stride.
"""
import ctypes as c
import sys
import unittest
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_float, c_int, c_size_t, c_void_p

SCENE = b"""
mote: 1
parameters:
  mark: {type: int, value: 0}
systems:
  - name: s
    attributes: {tag: int}
    events: [death]
    emit: [point: {count: 5, life: 0.5, speed: 2, spread: 90}]
    update: [kernel: {code: "void main() { tag = mark - int(id); }"}]
    draw: [sprites: {size: 0.5}, meshes: {size: 0.1}]
camera: {position: [0, 0, 10]}
render: {exposure: 1}
"""
EVENT_DEATH = 33
SCALAR_TYPES = [c_float, c.c_int32, c.c_uint32, c_bool]


def struct(**fields):
    return type("struct", (c.Structure,), {"_fields_": list(fields.items())})


Vec3 = c_float * 3
Error = struct(status=c_int, line=c_int, column=c_int, caret=c_int, file=c.c_char * 512,
               message=c.c_char * 512, excerpt=c.c_char * 160)
ContextDesc = struct(size=c_size_t, threads=c_int, simd=c_int)
SceneDesc = struct(size=c_size_t, text=c_char_p)
SimDesc = struct(size=c_size_t, seed=c.c_int64, max_catch_up=c_int, interpolate=c_bool,
                 position=Vec3, rotation=c_float * 4)
Camera = struct(size=c_size_t, position=Vec3, target=Vec3, up=Vec3, projection=c_int, fov=c_float,
                height=c_float, aperture=c_float, focus=c_float)
LaterCamera = struct(camera=Camera, tilt=c_double)
SystemInfo = struct(name=c_char_p, capacity=c_int, substeps=c_int, column_count=c_int,
                    columns=POINTER(c_char_p), bytes_per_point=c_int, passes=c_int,
                    instructions=c_int, column_types=POINTER(c_int))
Parameter = struct(name=c_char_p, type=c_char_p, count=c_int, unit=c_char_p, help=c_char_p,
                   min=c_double, max=c_double, scalar_type=c_int)
Points = struct(count=c_int, id=c_void_p, x=c_void_p, y=c_void_p, z=c_void_p,
                totals=c.c_uint64 * 4, events=c_void_p, event_count=c_int,
                dropped_events=c.c_uint64, event_stride=c_size_t)
Geometry = struct(camera=Camera, light=Vec3 * 4, exposure=c_float, bloom=c_float,
                  background=c_float * 4, textures=c_void_p, solids=c_void_p, dots=c_void_p,
                  texture_count=c_int, solid_count=c_int, dots_count=c_int, cards=c_void_p,
                  card_count=c_int, texture_stride=c_size_t, solid_stride=c_size_t,
                  dots_stride=c_size_t, card_stride=c_size_t, vertex_stride=c_size_t,
                  instance_stride=c_size_t)
Event = struct(number=c.c_uint32, id=c.c_uint32, time=c_double)
Card = struct(start=Vec3, rest_of_start=c_float * 9, end=Vec3)
Solid = struct(vertices=c_void_p, indices=c_void_p, instances=c_void_p, vertex_count=c_int,
               index_count=c_int, instance_count=c_int)
Instance = struct(position=Vec3)

core, io = (c.CDLL(path) for path in sys.argv[1:3])


def call(function, result, *arguments):
    """Calls a function whose last argument is a mote_error, and raises what that reports."""
    error = Error()
    function.restype = result
    value = function(*arguments, byref(error))
    if error.status != 0:
        raise ValueError(error.message.decode())
    return c_void_p(value) if result is c_void_p else value


def get(function, kind, *arguments):
    function.restype = POINTER(kind)
    return function(*arguments)


def defaults(initialiser, kind):
    desc = kind()
    initialiser.restype = None
    initialiser(byref(desc), c_size_t(c.sizeof(desc)))
    return desc


def walk(kind, address, count, stride):
    return [kind.from_address(address + i * stride) for i in range(count)]


class Binding(unittest.TestCase):
    def setUp(self):
        desc = defaults(core.mote_context_desc_init, ContextDesc)
        desc.threads = 1
        context = call(core.mote_context_create, c_void_p, byref(desc))
        self.addCleanup(core.mote_context_destroy, context)

        desc = defaults(io.mote_scene_desc_init, SceneDesc)
        desc.text = SCENE
        self.effect = call(io.mote_effect_load, c_void_p, context, b"scene.yaml", byref(desc))
        self.addCleanup(core.mote_effect_destroy, self.effect)

        # All zeros would be refused, for its rotation and its max_catch_up.
        desc = defaults(core.mote_sim_desc_init, SimDesc)
        self.sim = call(core.mote_sim_create, c_void_p, self.effect, byref(desc))
        self.addCleanup(core.mote_sim_destroy, self.sim)

    def seek(self, time):
        call(core.mote_sim_seek, c_bool, self.sim, c_double(time))
        return get(core.mote_sim_points, Points, self.sim, None).contents

    def column(self, name):
        index = call(core.mote_effect_find_column, c_int, self.effect, 0, name)
        system = get(core.mote_effect_system, SystemInfo, self.effect, 0).contents
        kind = SCALAR_TYPES[system.column_types[index]]
        count = get(core.mote_sim_points, Points, self.sim, None).contents.count
        return get(core.mote_sim_column, kind, self.sim, None, name)[:count]

    def draw(self, camera):
        drawing = call(core.mote_drawing_create, c_void_p, self.sim, None)
        self.addCleanup(core.mote_drawing_destroy, drawing)
        return call(core.mote_drawing_update, POINTER(Geometry), drawing, self.sim, camera,
                    1080).contents

    def test_an_int_goes_exactly_from_a_parameter_to_a_column(self):
        mark = call(core.mote_effect_find_parameter, c_int, self.effect, b"mark")
        parameter = get(core.mote_effect_parameter, Parameter, self.effect, mark).contents
        self.assertIs(SCALAR_TYPES[parameter.scalar_type], c.c_int32)

        wanted = -(2**30 + 1)
        call(core.mote_sim_set_doubles, c_bool, self.sim, mark, byref(c_double(wanted)), 1)
        self.seek(0.1)
        self.assertEqual(self.column(b"tag"), [wanted - i for i in range(5)])

        with self.assertRaisesRegex(ValueError, "mark must be a whole number"):
            call(core.mote_sim_set_doubles, c_bool, self.sim, mark, byref(c_double(2**31)), 1)

    def test_events_are_walked_by_stride(self):
        points = self.seek(1)
        events = walk(Event, points.events, points.event_count, points.event_stride)
        self.assertEqual([(e.number, e.id) for e in events], [(EVENT_DEATH, i) for i in range(5)])
        for event in events:
            self.assertAlmostEqual(event.time, 0.5, places=4)

    def test_cards_and_instances_are_walked_by_stride(self):
        self.seek(0.25)
        positions = sorted(zip(*(self.column(name) for name in (b"P.x", b"P.y", b"P.z"))))
        self.assertEqual(len(set(positions)), 5)
        frame = self.draw(None)

        cards = walk(Card, frame.cards, frame.card_count, frame.card_stride)
        middles = sorted([(a + b) / 2 for a, b in zip(card.start, card.end)] for card in cards)
        self.assertEqual(len(middles), 5)
        for middle, position in zip(middles, positions):
            for found, wanted in zip(middle, position):
                self.assertAlmostEqual(found, wanted, places=5)

        (solid,) = walk(Solid, frame.solids, frame.solid_count, frame.solid_stride)
        instances = walk(Instance, solid.instances, solid.instance_count, frame.instance_stride)
        self.assertEqual(sorted(tuple(each.position) for each in instances), positions)

    def test_a_larger_camera_goes_in_and_a_plain_one_comes_out(self):
        later = defaults(core.mote_camera_init, LaterCamera)
        self.assertEqual(later.camera.size, c.sizeof(LaterCamera))
        later.camera.fov = 50
        used = self.draw(byref(later)).camera
        self.assertEqual((used.size, used.fov), (c.sizeof(Camera), 50))

        later.tilt = 1
        with self.assertRaisesRegex(ValueError, "needs a later release"):
            self.draw(byref(later))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
