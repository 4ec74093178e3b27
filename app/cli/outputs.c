// Writes a run's frames to pictures, videos, point files and checkpoints.
#include "outputs.h"

#include "io/os/output.h"
#include "mote/image_io.h"
#include "mote/snapshot.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CHECKED_FRAMES 20000 // of a sequence, before the run; later ones as they come

static const struct {
    const char *extension;
    output_kind kind;
} formats[] = {
    {".png", OUTPUT_PICTURE},   {".gif", OUTPUT_VIDEO},  {".mp4", OUTPUT_VIDEO},
    {".csv", OUTPUT_POINTS},    {".ply", OUTPUT_POINTS}, {".geo", OUTPUT_POINTS},
    {".pcache", OUTPUT_POINTS}, {".usda", OUTPUT_CACHE}, {".vf", OUTPUT_POINTS},
    {".fga", OUTPUT_POINTS},    {".exr", OUTPUT_PASSES}, {".mov", OUTPUT_VIDEO},
    {".webm", OUTPUT_VIDEO},
};

// The length of the %d or %04d at `text`, or 0. Nothing else in a name is special: "50%dust" and
// "my%20dust" are words.
static size_t number_length(const char *text) {
    size_t digits = strspn(text + 1, "0123456789");
    if (digits > 2 || text[1 + digits] != 'd')
        return 0;
    return text[1] == '0' || !isalpha((unsigned char)text[2 + digits]) ? digits + 2 : 0;
}

static const char *find_number(const char *path) {
    const char *at = strchr(path, '%');
    while (at && !number_length(at))
        at = strchr(at + 1, '%');
    return at;
}

static int plan_file(output_file *file, const char *path, output_kind kind) {
    *file = (output_file){path, kind, .number = find_number(path)};
    if (strlen(path) > OS_PATH_SIZE - 128)
        return misuse("an output's name is too long");
    if (file->number && file->kind == OUTPUT_VIDEO)
        return misuse("\"%s\" is a video, which holds all frames and so takes no frame number",
                      path);
    if (file->number && (find_number(file->number + 1) || file->number < mote_path_name(path)))
        return misuse("\"%s\" can have one frame number, after its folders", path);
    return EXIT_OK;
}

static int plan_output(output_file *file, const char *path) {
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (mote_path_has_extension(path, formats[i].extension))
            return plan_file(file, path, formats[i].kind);
    return misuse("\"%s\" must end in .png, .exr, .gif, .mp4, .mov, .webm, .csv, .ply, .usda, "
                  ".geo, .pcache, .vf or .fga",
                  path);
}

// Only .snap is accepted, so that a typing mistake cannot overwrite the scene.
int plan_checkpoint(output_set *set, const char *path) {
    if (!mote_path_has_extension(path, ".snap"))
        return misuse("--checkpoint takes a name that ends in .snap, not \"%s\"", path);
    return plan_file(&set->checkpoint, path, OUTPUT_SNAPSHOT);
}

int plan_outputs(output_set *set, const text_list *paths, const text_list *systems,
                 const char *tool) {
    set->passes = MOTE_PASS_ALL;
    set->points = mote_export_defaults();
    set->points.systems = systems->items;
    set->points.system_count = systems->count;
    while (tool && mote_tool_name(set->points.tool) &&
           strcmp(mote_tool_name(set->points.tool), tool) != 0)
        set->points.tool++;
    if (!mote_tool_name(set->points.tool))
        return misuse("--for takes blender, houdini, unity or unreal, not \"%s\"", tool);

    for (; set->count < paths->count; set->count++) {
        int status = plan_output(&set->files[set->count], paths->items[set->count]);
        if (status != EXIT_OK)
            return status;
    }
    return EXIT_OK;
}

int plan_attribute(output_set *set, const char *name) {
    set->points.attribute = name;
    for (int i = 0; i < set->count; i++)
        if (mote_path_has_extension(set->files[i].path, ".vf") ||
            mote_path_has_extension(set->files[i].path, ".fga"))
            return EXIT_OK;
    return misuse("--attribute needs an output that ends in .vf or .fga");
}

static bool has_passes(const output_set *set) {
    for (int i = 0; i < set->count; i++)
        if (set->files[i].kind == OUTPUT_PASSES && !set->files[i].is_sheet)
            return true;
    return false;
}

bool needs_motion(const output_set *set) {
    return has_passes(set) && set->passes & MOTE_PASS_MOTION;
}

// names = "none" | NAME { "," NAME }
int plan_passes(output_set *set, const char *names) {
    static const char *const known[] = {"depth", "normal", "motion"}; // by their bits

    set->passes = 0;
    for (const char *at = names; strcmp(names, "none") != 0; at++) {
        size_t length = strcspn(at, ",");
        int bit = 0;
        while (bit < COUNT_OF(known) &&
               (strncmp(known[bit], at, length) != 0 || known[bit][length]))
            bit++;
        if (bit == COUNT_OF(known))
            return misuse("--passes takes none, or some of depth,normal,motion; not \"%s\"", names);

        set->passes |= 1u << bit;
        at += length;
        if (!*at)
            break;
    }

    return has_passes(set) ? EXIT_OK
                           : misuse("--passes needs an output that ends in .exr, and is no sheet");
}

int plan_sheet(output_set *set, const int layout[2], const int size[2]) {
    bool has_sheet = false;
    for (output_file *file = set->files; file < set->files + set->count; file++) {
        file->is_sheet =
            (file->kind == OUTPUT_PICTURE || file->kind == OUTPUT_PASSES) && !file->number;
        has_sheet |= file->is_sheet;
    }
    if (!has_sheet)
        return misuse("--sheet needs an output that ends in .png or .exr, with no frame number");
    if (layout[0] * size[0] > MOTE_IMAGE_MAX_SIDE || layout[1] * size[1] > MOTE_IMAGE_MAX_SIDE)
        return misuse(
            "%dx%d frames of %dx%d are past the limit of %d pixels a side; --size is one frame's",
            layout[0], layout[1], size[0], size[1], MOTE_IMAGE_MAX_SIDE);

    memcpy(set->sheet_layout, layout, sizeof set->sheet_layout);
    return EXIT_OK;
}

static const char *frame_path(const output_file *file, long long frame, char path[OS_PATH_SIZE]) {
    if (!file->number)
        return file->path;

    int width = (int)strtol(file->number + 1, NULL, 10);
    snprintf(path, OS_PATH_SIZE, "%.*s%0*lld%s", (int)(file->number - file->path), file->path,
             width, frame, file->number + number_length(file->number));
    return path;
}

void note_input(void *outputs, const char *path) {
    output_set *set = outputs;
    file_status *inputs = realloc(set->inputs, (set->input_count + 1) * sizeof *inputs);
    set->has_lost_input |= !inputs;
    if (inputs) {
        set->inputs = inputs;
        mote_os_status(path, &inputs[set->input_count++]);
    }
}

static int check_not_input(const output_set *set, const char *path, file_status *earlier) {
    mote_os_status(path, earlier);
    for (int i = 0; i < set->input_count; i++)
        if (is_same_file(earlier, &set->inputs[i]))
            return fail("cannot write \"%s\": this run reads that file; choose another name", path);
    return EXIT_OK;
}

// If the first frame's file can be made, only files that are in the way can stop later ones.
static int check_file(const output_set *set, const output_file *file, const session *s,
                      long long first, long long last) {
    last = file->number ? MIN(last, first + MAX_CHECKED_FRAMES) : first;
    for (long long frame = first; frame <= last; frame++) {
        char buffer[OS_PATH_SIZE];
        const char *path = frame_path(file, frame, buffer);
        file_status earlier;
        if (check_not_input(set, path, &earlier) != EXIT_OK)
            return EXIT_FAILED;

        bool is_fine =
            earlier.kind == FILE_MISSING || (earlier.kind == FILE_REGULAR && earlier.is_writable);
        if (frame > first && is_fine)
            continue;

        output trial;
        mote_error error;
        if (!mote_output_open(&trial, s->context, path, &error))
            return report(&error);
        mote_output_abandon(&trial);
    }
    return EXIT_OK;
}

// Only the checkpoint may renew the snapshot that the run resumes from.
int check_outputs(output_set *set, const session *s, const char *resumed, long long first,
                  long long last) {
    int status = set->checkpoint.path ? check_file(set, &set->checkpoint, s, first, last) : EXIT_OK;
    if (resumed)
        note_input(set, resumed);

    for (int i = 0; i < set->count && status == EXIT_OK; i++)
        status = check_file(set, &set->files[i], s, first, last);
    return status == EXIT_OK && set->has_lost_input ? fail("out of memory") : status;
}

static bool takes_every_frame(const output_file *file) {
    return file->number || file->is_sheet || file->kind == OUTPUT_VIDEO ||
           file->kind == OUTPUT_CACHE;
}

static bool is_tone_mapped(const output_file *file) {
    return file->kind == OUTPUT_PICTURE || file->kind == OUTPUT_VIDEO;
}

static bool is_drawn(const output_file *file) {
    return is_tone_mapped(file) || file->kind == OUTPUT_PASSES;
}

static int check_systems(const output_set *set, const session *s) {
    const mote_export_desc *wanted = &set->points;
    bool has_several = false;
    mote_error error;
    for (int i = 0; i < wanted->system_count; i++) {
        if (mote_effect_find_system(s->effect, wanted->systems[i], &error) < 0)
            return misuse("--system: %s", error.message);
        has_several |= strcmp(wanted->systems[i], wanted->systems[0]) != 0;
    }

    for (int i = 0; i < set->count; i++) {
        if (set->files[i].kind != OUTPUT_POINTS)
            continue;
        if (has_several)
            return misuse("\"%s\" holds one system, so give one --system, or write a .usda",
                          set->files[i].path);
        if (wanted->system_count == 0 && mote_effect_find_system(s->effect, NULL, &error) < 0)
            return misuse("--system: %s", error.message);
    }
    return EXIT_OK;
}

static bool open_output(const output_set *set, output_file *file, const session *s,
                        const int size[2], mote_error *error) {
    if (file->kind == OUTPUT_VIDEO) {
        file->video =
            mote_video_open(s->context, file->path, size[0], size[1], set->points.fps, error);
        return file->video;
    }
    if (file->kind == OUTPUT_CACHE && !file->number) {
        file->cache = mote_cache_open(s->effect, &set->points, file->path, error);
        return file->cache;
    }
    return true;
}

int open_outputs(output_set *set, const session *s, const int size[2], double fps, double seconds,
                 bool is_partial) {
    int status = check_systems(set, s);
    if (status != EXIT_OK)
        return status;

    mote_renderer_desc desc = mote_renderer_defaults();
    desc.width = size[0];
    desc.height = size[1];
    desc.seconds = seconds;
    desc.still = !is_partial;
    desc.systems = set->points.systems;
    desc.system_count = set->points.system_count;
    set->points.fps = fps;
    set->aspect = (float)size[0] / (float)size[1];
    set->context = s->context;
    set->pictures.threads = mote_context_threads(s->context);

    mote_error error;
    bool draws = false, exports_camera = false;
    for (int i = 0; i < set->count; i++) {
        output_file *file = &set->files[i];
        draws |= is_drawn(file);
        exports_camera |= file->kind == OUTPUT_CACHE;
        desc.still &= !is_drawn(file) || !takes_every_frame(file);
        if (!open_output(set, file, s, size, &error))
            return report(&error);
    }

    desc.still &= draws;
    if (draws && !open_frame_renderer(&set->renderer, s, &desc, &error))
        return report(&error);
    if (exports_camera && !set->renderer.on_cpu &&
        !(set->renderer.on_cpu = mote_renderer_create(s->sim, &desc, &error)))
        return report(&error);
    return EXIT_OK;
}

static bool add_to_cache(const output_set *set, mote_cache *cache, const session *s,
                         long long frame, mote_error *error) {
    mote_renderer *renderer = set->renderer.on_cpu;
    return mote_cache_add(cache, s->sim, frame, error) &&
           mote_renderer_aim(renderer, s->sim, error) &&
           mote_cache_add_camera(cache, mote_renderer_camera(renderer), set->aspect, error);
}

// As a cache, so that the file holds the frame's own number.
static bool write_cache_frame(const output_set *set, const session *s, const char *path,
                              long long frame, mote_error *error) {
    mote_cache *cache = mote_cache_open(s->effect, &set->points, path, error);
    if (cache && add_to_cache(set, cache, s, frame, error))
        return mote_cache_finish(cache, error);

    mote_cache_abandon(cache);
    return false;
}

static bool write_state(const output_set *set, const output_file *file, const session *s,
                        long long frame, mote_error *error) {
    char buffer[OS_PATH_SIZE];
    const char *path = frame_path(file, frame, buffer);
    if (file->cache)
        return add_to_cache(set, file->cache, s, frame, error);
    if (file->kind == OUTPUT_CACHE)
        return write_cache_frame(set, s, path, frame, error);
    if (file->kind == OUTPUT_POINTS)
        return mote_sim_export(s->sim, &set->points, path, error);
    return mote_sim_save_file(s->sim, path, error);
}

static bool is_due(const output_file *file, bool is_last) {
    return is_last || takes_every_frame(file);
}

bool draws_frame(const output_set *set, bool is_last) {
    for (int i = 0; i < set->count; i++)
        if (is_drawn(&set->files[i]) && is_due(&set->files[i], is_last))
            return true;
    return false;
}

static bool needs_picture(const output_set *set, bool is_last) {
    for (int i = 0; i < set->count; i++)
        if (is_tone_mapped(&set->files[i]) && is_due(&set->files[i], is_last))
            return true;
    return false;
}

// Ctrl-C ends ffmpeg too. The run will abandon its videos, but must first save its checkpoint.
static int write_picture(output_set *set, const mote_image *image, long long frame, bool is_last) {
    for (int i = 0; i < set->count; i++) {
        output_file *file = &set->files[i];
        char buffer[OS_PATH_SIZE];
        mote_error error;
        if (file->video && !mote_video_add(file->video, image, &error) &&
            !mote_os_was_interrupted())
            return report(&error);
        if (file->kind != OUTPUT_PICTURE || !is_due(file, is_last))
            continue;

        int status =
            file->is_sheet
                ? add_to_sheet(&file->sheet, set->sheet_layout, image, set->context, file->path)
                : queue_picture(&set->pictures, &(mote_passes){.color = *image}, set->points.tool,
                                frame_path(file, frame, buffer));
        if (status != EXIT_OK)
            return status;
    }
    return EXIT_OK;
}

static int write_passes(output_set *set, output_file *file, const session *s, long long frame) {
    mote_error error;
    const mote_passes *passes = render_passes(
        &set->renderer, s->sim, file->is_sheet ? 0 : set->passes, set->points.fps, &error);
    if (passes && file->is_sheet)
        return add_to_sheet(&file->sheet, set->sheet_layout, &passes->color, s->context,
                            file->path);

    char buffer[OS_PATH_SIZE];
    const char *path = frame_path(file, frame, buffer);
    return passes ? queue_picture(&set->pictures, passes, set->points.tool, path) : report(&error);
}

static int write_late_picture(output_set *set) {
    long long frame = set->late_frame;
    set->late_frame = 0;
    if (frame == 0)
        return EXIT_OK;

    mote_error error;
    const mote_image *image = collect_picture(&set->renderer, &error);
    return image ? write_picture(set, image, frame, set->is_late_frame_last) : report(&error);
}

int start_frame(output_set *set, const session *s, bool is_last) {
    mote_error error;
    if (set->renderer.on_gpu && needs_picture(set, is_last) &&
        !request_picture(&set->renderer, s->sim, &error))
        return report(&error);
    return write_late_picture(set);
}

static bool start_sound(output_set *set, const session *s, long long frame, mote_error *error) {
    const char *path = mote_effect_describe(s->effect)->audio;
    if (!path || set->sound)
        return true;

    for (int i = 0; i < set->count; i++) {
        if (!set->files[i].video)
            continue;
        if (!set->sound && !(set->sound = mote_sound_load(s->context, path, error)))
            return false;
        mote_video_set_sound(set->files[i].video, set->sound, (double)frame / set->points.fps);
    }
    return true;
}

int write_frame(output_set *set, const session *s, long long frame, bool is_last) {
    mote_error error;
    if (!start_sound(set, s, frame, &error))
        return report(&error);

    for (int i = 0; i < set->count; i++) {
        output_file *file = &set->files[i];
        char buffer[OS_PATH_SIZE];
        if (!is_due(file, is_last))
            continue;
        if (file->number &&
            check_not_input(set, frame_path(file, frame, buffer), &(file_status){0}) != EXIT_OK)
            return EXIT_FAILED;
        if (file->kind == OUTPUT_PASSES && write_passes(set, file, s, frame) != EXIT_OK)
            return EXIT_FAILED;
        if (!is_drawn(file) && !write_state(set, file, s, frame, &error))
            return report(&error);
    }

    if (!needs_picture(set, is_last))
        return EXIT_OK;
    if (set->renderer.on_gpu) {
        set->late_frame = frame;
        set->is_late_frame_last = is_last;
        return EXIT_OK;
    }

    const mote_image *image = mote_render(set->renderer.on_cpu, s->sim, &error);
    return image ? write_picture(set, image, frame, is_last) : report(&error);
}

static int flush_frames(output_set *set) {
    return write_late_picture(set) == EXIT_OK ? flush_pictures(&set->pictures) : EXIT_FAILED;
}

// A run that resumes from a checkpoint skips the frames before it, so those must be on the disk.
int write_checkpoint(output_set *set, const session *s, long long frame) {
    if (flush_frames(set) != EXIT_OK)
        return EXIT_FAILED;

    mote_error error;
    bool is_saved = write_state(set, &set->checkpoint, s, frame, &error);
    return is_saved ? EXIT_OK : report(&error);
}

int finish_outputs(output_set *set) {
    if (flush_frames(set) != EXIT_OK)
        return EXIT_FAILED;

    for (int i = 0; i < set->count; i++) {
        mote_video *video = set->files[i].video;
        mote_cache *cache = set->files[i].cache;
        set->files[i].video = NULL;
        set->files[i].cache = NULL;

        mote_error error;
        if ((video && !mote_video_finish(video, &error)) ||
            (cache && !mote_cache_finish(cache, &error)))
            return report(&error);
    }
    return EXIT_OK;
}

// A run that fails keeps the pictures of the frames before.
void close_outputs(output_set *set) {
    write_late_picture(set);
    close_pictures(&set->pictures);
    for (int i = 0; i < set->count; i++) {
        mote_video_abandon(set->files[i].video);
        mote_cache_abandon(set->files[i].cache);
        close_sheet(&set->files[i].sheet);
    }
    mote_sound_destroy(set->sound);
    close_frame_renderer(&set->renderer);
    free(set->inputs);
}
