// Decodes a video into texels with ffmpeg.
//
// ffmpeg is given a private copy of the file, so it sees no name from the scene, and a host's own
// files work too. It may read only containers that hold their own frames: a playlist or a concat
// script is refused, whatever its extension.
#include "base/string_builder.h"
#include "io/image/texture_read.h"
#include "io/os/asset.h"
#include "io/os/cache_folder.h"
#include "io/os/output.h"
#include "io/os/process.h"

#include <errno.h>
#include <stdlib.h>

#define MAX_FILE_SIZE (1024 * MEBIBYTE)
#define MAX_PIXEL_BYTES (4 * (uint64_t)MAX_TEXELS)

// Temporary files, of which none is ever committed.
enum {
    COPY_FILE,
    HEADER_FILE, // the first frame as YUV4MPEG2, whose first line has the size and the rate
    PIXEL_FILE,  // every frame as RGBA, at that constant rate
    FILE_COUNT
};

typedef struct video_reader {
    arena scratch;
    const char *path;
    output files[FILE_COUNT];
    const char *urls[FILE_COUNT];
} video_reader;

static bool create_files(video_reader *reader, const file_contents *video) {
    arena *scratch = &reader->scratch;
    const char *folder = mote_open_cache_folder(scratch, "reading a video");
    string_builder name = {.memory = scratch};
    if (folder)
        mote_string_print(&name, "%s/video", folder);

    for (int which = 0; which < FILE_COUNT; which++) {
        output *file = &reader->files[which];
        if (!name.bytes || !mote_output_open(file, scratch->context, name.bytes, scratch->error))
            return false;
        if (which == COPY_FILE)
            mote_output_write(file, video->bytes, video->size);
        mote_output_hand_over(file);
        if (file->fault)
            return FAIL_SYSTEM(scratch->error, "write", file->temporary, file->fault);

        string_builder url = {.memory = scratch};
        mote_string_print(&url, "file:%s", file->temporary);
        if (!(reader->urls[which] = url.bytes))
            return false;
    }
    return true;
}

// ffmpeg stops just past either limit, so a long video is refused without being decoded whole.
static bool run_ffmpeg(const video_reader *reader, int width) {
    char filter[96], most_pixels[24], most_frames[24], most_bytes[24];
    snprintf(filter, sizeof filter,
             "scale=%d:-1:flags=bicubic+accurate_rnd+full_chroma_int,format=rgba,vflip", width);
    snprintf(most_pixels, sizeof most_pixels, "%d", MAX_TEXELS);
    snprintf(most_frames, sizeof most_frames, "%d", MAX_TEXTURE_FRAMES + 1);
    snprintf(most_bytes, sizeof most_bytes, "%llu", (unsigned long long)MAX_PIXEL_BYTES + 1);

    // clang-format off
    const char *const arguments[] = {
        "ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y",
        "-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,avi,gif",
        "-max_pixels", most_pixels, "-i", reader->urls[COPY_FILE],
        "-map", "0:V:0", "-vf", filter, "-frames:v", "1",
        "-pix_fmt", "gray", "-f", "yuv4mpegpipe", reader->urls[HEADER_FILE],
        "-map", "0:V:0", "-vf", filter, "-frames:v", most_frames,
        "-fs", most_bytes, "-f", "rawvideo", reader->urls[PIXEL_FILE], NULL};
    // clang-format on

    mote_error *error = reader->scratch.error;
    process decoder;
    int fault = mote_process_start(&decoder, arguments);
    if (fault == ENOENT)
        return FAIL(error, MOTE_ERROR_SYSTEM,
                    "cannot read \"%s\": video needs ffmpeg, which is not on the PATH; install "
                    "it, or use an image sequence",
                    reader->path);
    if (fault)
        return FAIL_SYSTEM(error, "start ffmpeg for", reader->path, fault);

    mote_error failure;
    return mote_process_finish(&decoder, &failure) ||
           FAIL(error, MOTE_ERROR_INPUT,
                "cannot read \"%s\" as an MP4, QuickTime, WebM, Matroska, AVI or GIF video: %s",
                reader->path, failure.message);
}

// The number after `tag` in a header, or 0.
static int header_number(const char *header, const char *tag) {
    const char *found = strstr(header, tag);
    long number = found ? strtol(found + strlen(tag), NULL, 10) : 0;
    return number > 0 && number <= INT32_MAX ? (int)number : 0;
}

// The header is as "YUV4MPEG2 W320 H180 F30000:1001 ...".
static bool measure(video_reader *reader, texels *frames, float *fps) {
    mote_error *error = reader->scratch.error;
    file_contents header;
    file_status pixels;
    if (!mote_read_file(&reader->scratch, reader->files[HEADER_FILE].temporary, MAX_FILE_SIZE,
                        &header, error))
        return false;

    int width = header_number(header.bytes, " W"), height = header_number(header.bytes, " H");
    int rate = header_number(header.bytes, " F"), seconds = header_number(header.bytes, ":");
    uint64_t frame_size = 4 * (uint64_t)width * (uint64_t)height;
    mote_os_status(reader->files[PIXEL_FILE].temporary, &pixels);
    if (frame_size == 0 || rate == 0 || seconds == 0 || pixels.size < frame_size)
        return FAIL(error, MOTE_ERROR_INPUT, "\"%s\" has no frames", reader->path);

    if (pixels.size > MAX_PIXEL_BYTES)
        return FAIL(error, MOTE_ERROR_LIMIT,
                    "\"%s\" is too long: a video has at most %d pixels, which is %d frames of "
                    "%d x %d; give it a smaller `width`, or cut it",
                    reader->path, MAX_TEXELS, (int)(MAX_PIXEL_BYTES / frame_size), width, height);
    if (pixels.size / frame_size > MAX_TEXTURE_FRAMES)
        return FAIL(error, MOTE_ERROR_LIMIT, "\"%s\" is too long: a video has at most %d frames",
                    reader->path, MAX_TEXTURE_FRAMES);

    *frames = (texels){.size = {width, height, (int)(pixels.size / frame_size)}};
    *fps = (float)((double)rate / seconds);
    return true;
}

static bool read_pixels(video_reader *reader, arena *memory, texels *frames) {
    file_contents file;
    if (!mote_read_file(&reader->scratch, reader->files[PIXEL_FILE].temporary, MAX_PIXEL_BYTES,
                        &file, memory->error))
        return false;

    const uint8_t *rgba = (const uint8_t *)file.bytes;
    size_t count = MIN((size_t)texel_count(frames), file.size / 4);
    bool has_alpha = false;
    for (size_t i = 0; i < count; i++)
        has_alpha |= rgba[4 * i + 3] != 255;

    for (int k = 0; k < (has_alpha ? 4 : 3); k++) {
        float *channel = frames->channels[k] = NEW_ARRAY(memory, float, texel_count(frames));
        if (!channel)
            return false;
        for (size_t i = 0; i < count; i++)
            channel[i] = (float)rgba[4 * i + k] / 255;
    }
    return true;
}

bool mote_read_video(arena *memory, const char *path, int width, texels *frames, float *fps) {
    video_reader reader = {.scratch = {.context = memory->context, .error = memory->error},
                           .path = path};
    file_contents video;
    bool is_read = mote_read_asset(&reader.scratch, path, MAX_FILE_SIZE, &video, memory->error) &&
                   create_files(&reader, &video) && run_ffmpeg(&reader, width) &&
                   measure(&reader, frames, fps) && read_pixels(&reader, memory, frames);

    for (int which = 0; which < FILE_COUNT; which++)
        mote_output_abandon(&reader.files[which]);
    mote_arena_release(&reader.scratch);
    return is_read;
}
