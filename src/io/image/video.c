// Encodes videos by piping frames to ffmpeg.
//
// A good GIF has one palette, chosen from all of its frames. ffmpeg would hold them in memory until
// it has seen the last, so a first run spools them to disk and a second maps them to the palette.
#include "mote/image_io.h"

#include "io/image/bleed.h"
#include "io/image/pixels.h"
#include "io/os/output.h"
#include "io/os/path.h"
#include "io/os/process.h"
#include "io/text/decimal.h"
#include "mote/sound.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#define MIN_FPS 0.01
#define MAX_FPS 1000

// GIF counts delays in hundredths of a second, and browsers stretch a delay of 1 to 10.
#define MAX_GIF_FPS 50

#define MAX_ARGUMENTS 64

// The spool and the palette are temporary files for a GIF, and are never committed. A video with
// sound is copied to the spool, which then takes its place.
enum {
    VIDEO_FILE,
    SPOOL_FILE,
    PALETTE_FILE,
    FILE_COUNT
};

typedef struct video_format {
    const char *extension;
    const char *encode;    // ffmpeg's command that takes the frames
    const char *add_sound; // or NULL
    bool has_alpha;
    int multiple; // of its sides
} video_format;

struct mote_video {
    arena memory; // holds the video itself
    const char *path;
    const video_format *format;
    bool is_gif;
    int width, height;
    int coded_width, coded_height;
    int stride; // one frame in this many is kept
    uint64_t frame_count;
    double fps;
    const mote_sound *sound; // or NULL
    double sound_start;
    uint8_t *converted; // NULL until a frame needs converting

    output files[FILE_COUNT];
    const char *urls[FILE_COUNT]; // their temporary names, as ffmpeg is given them
    char size_text[2 * DECIMAL_BUFFER_SIZE];
    char rate_text[DECIMAL_BUFFER_SIZE];
    char sample_rate_text[DECIMAL_BUFFER_SIZE];
    char channels_text[DECIMAL_BUFFER_SIZE];
    process encoder;
    mote_error failure; // why the encoder stopped, if it has
};

// ffmpeg's command lines. They are cut into words before "$size" and the like are substituted.
// Every file is given its format, so nothing is guessed from a name or read as a pattern.
#define QUIET "ffmpeg -nostdin -loglevel error -xerror -y "
#define FROM_PIPE "-f rawvideo -pixel_format $pixels -video_size $size -framerate $rate -i pipe:0 "

// The pixels keep sRGB's transfer function, IEC 61966-2-1.
#define TO_YUV(format)                                                                        \
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=" format \
    ",setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv "      \
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "

#define ADD_SOUND(container, codec)                                                 \
    QUIET "-f " container                                                           \
          " -i $video -f f32le -ar $sample_rate -ac $channels -i pipe:0 -c:v copy " \
          "-ar 48000 -c:a " codec " -f " container " $spool"

// Sparks are fine detail on a dark ground, where aq-mode 3 spends its bits.
static const char encode_mp4[] =
    QUIET FROM_PIPE TO_YUV("yuv420p") "-c:v libx264 -preset veryfast -crf 16 -aq-mode 3 -movflags "
                                      "+faststart -f mp4 $video";

static const char encode_mov[] = QUIET FROM_PIPE TO_YUV(
    "yuva444p10le") "-c:v prores_ks -profile:v 4444 -qscale:v 4 -vendor apl0 -f mov $video";

static const char encode_webm[] = QUIET FROM_PIPE TO_YUV(
    "yuva420p") "-c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 4 -row-mt 1 -f webm $video";

static const char spool_gif[] = QUIET FROM_PIPE "-c:v ffv1 -pix_fmt bgr0 -f nut $spool "
                                                "-vf palettegen -c:v png -f image2pipe $palette";

// An ordered dither holds still from frame to frame, where error diffusion would crawl.
static const char encode_gif[] =
    QUIET "-f nut -i $spool -f png_pipe -i $palette "
          "-lavfi paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle -loop 0 -f gif $video";

static const video_format formats[] = {
    {".mp4", encode_mp4, ADD_SOUND("mp4", "aac -b:a 256k -movflags +faststart"), false, 2},
    {".mov", encode_mov, ADD_SOUND("mov", "pcm_s24le"), true, 1},
    {".webm", encode_webm, ADD_SOUND("webm", "libopus -b:a 192k"), true, 1},
    {".gif", spool_gif, NULL, false, 1},
};

static const video_format *find_format(const char *path) {
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (mote_path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

static const char *substitute(const mote_video *video, const char *word) {
    const char *const values[][2] = {
        {"$pixels", video->format->has_alpha ? "rgba" : "rgb24"},
        {"$size", video->size_text},
        {"$rate", video->rate_text},
        {"$sample_rate", video->sample_rate_text},
        {"$channels", video->channels_text},
        {"$video", video->urls[VIDEO_FILE]},
        {"$spool", video->urls[SPOOL_FILE]},
        {"$palette", video->urls[PALETTE_FILE]},
    };

    for (int i = 0; i < COUNT_OF(values); i++)
        if (same_text(word, values[i][0]))
            return values[i][1];
    return word;
}

static bool run_ffmpeg(mote_video *video, const char *command, mote_error *error) {
    char *words = mote_arena_text(&video->memory, command, strlen(command));
    if (!words)
        return FAIL_MEMORY(error);

    const char *arguments[MAX_ARGUMENTS] = {NULL};
    int count = 0;
    for (char *word = words, *rest; *word; word = rest) {
        rest = word + strcspn(word, " ");
        if (*rest)
            *rest++ = 0;
        arguments[count++] = substitute(video, word);
    }

    int fault = mote_process_start(&video->encoder, arguments);
    if (fault == ENOENT)
        return FAIL(error, MOTE_ERROR_SYSTEM,
                    "cannot write \"%s\": video needs ffmpeg, which is not on the PATH; install "
                    "it, or save PNG frames",
                    video->path);
    return !fault || FAIL_SYSTEM(error, "start ffmpeg for", video->path, fault);
}

static bool open_file(mote_video *video, int which, mote_error *error) {
    output *file = &video->files[which];
    if (!mote_output_open(file, video->memory.context, video->path, error))
        return false;
    mote_output_hand_over(file);

    // The prefix keeps a folder named "-y" or "http:" from being an option or a protocol.
    size_t size = sizeof "file:" + strlen(file->temporary);
    char *url = NEW_ARRAY(&video->memory, char, size);
    if (!url)
        return FAIL_MEMORY(error);

    snprintf(url, size, "file:%s", file->temporary);
    video->urls[which] = url;
    return true;
}

static bool start(mote_video *video, double fps, mote_error *error) {
    int multiple = video->format->multiple;
    video->coded_width = ROUND_UP(video->width, multiple);
    video->coded_height = ROUND_UP(video->height, multiple);
    snprintf(video->size_text, sizeof video->size_text, "%dx%d", video->coded_width,
             video->coded_height);

    video->stride = video->is_gif ? (int)ceil(fps / MAX_GIF_FPS) : 1;
    *mote_put_float(video->rate_text, (float)(fps / video->stride)) = 0;

    for (int which = 0; which < (video->is_gif ? FILE_COUNT : 1); which++)
        if (!open_file(video, which, error))
            return false;
    return run_ffmpeg(video, video->format->encode, error);
}

static bool check_request(const mote_context *context, const char *path, double fps,
                          mote_error *error) {
    if (!context || !path)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a video needs a context and a path");
    if (!find_format(path))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "cannot write \"%s\": a video's name must end in .mp4, .mov, .webm or .gif",
                    path);
    if (!(fps >= MIN_FPS && fps <= MAX_FPS))
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "a video has from 0.01 to %d frames a second, not %g", MAX_FPS, fps);
    return true;
}

mote_video *mote_video_open(mote_context *context, const char *path, int width, int height,
                            double fps, mote_error *error) {
    if (!check_request(context, path, fps, error) || !mote_check_image_size(width, height, error))
        return NULL;

    arena memory = {.context = context};
    mote_video *video = NEW(&memory, mote_video);
    const char *path_copy = mote_arena_text(&memory, path, strlen(path));
    if (!video || !path_copy) {
        mote_arena_release(&memory);
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    *video = (mote_video){
        .memory = memory, .path = path_copy, .width = width, .height = height, .fps = fps};
    video->format = find_format(path);
    video->is_gif = mote_path_has_extension(path, ".gif");
    if (start(video, fps, error))
        return video;

    mote_video_abandon(video);
    return NULL;
}

static bool report_failure(const mote_video *video, mote_error *error) {
    return FAIL(error, video->failure.status, "cannot write \"%s\": %s", video->path,
                video->failure.message);
}

// False if memory runs out.
static bool convert_frame(const mote_video *video, const mote_image *image) {
    if (!video->format->has_alpha) {
        mote_image_to_rgb8(image, video->coded_width, video->coded_height, video->converted);
        return true;
    }

    mote_image_to_rgba8(image, video->converted);
    return image->format != MOTE_PIXEL_RGBA8 ||
           mote_bleed_colors(video->memory.context, video->converted, video->width, video->height,
                             image_row_size(image));
}

static bool send_frame(mote_video *video, const mote_image *image, mote_error *error) {
    bool has_alpha = video->format->has_alpha;
    const void *pixels = image->pixels;
    size_t size = (size_t)(has_alpha ? 4 : 3) * video->coded_width * video->coded_height;

    if (has_alpha || image->format != MOTE_PIXEL_RGB8 ||
        image_row_size(image) * image->height != size) {
        if (!video->converted)
            video->converted = NEW_ARRAY(&video->memory, uint8_t, size);
        if (!video->converted || !convert_frame(video, image))
            return FAIL_MEMORY(error);
        pixels = video->converted;
    }
    return mote_process_feed(&video->encoder, pixels, size, &video->failure) ||
           report_failure(video, error);
}

bool mote_video_add(mote_video *video, const mote_image *image, mote_error *error) {
    if (!video)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the video is NULL");
    if (video->failure.status != MOTE_OK)
        return report_failure(video, error);

    if (!mote_check_image(image, error))
        return false;
    if (has_floats(image->format))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a video's frame cannot hold floats");
    if (image->width != video->width || image->height != video->height)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a frame of %dx%d does not fit a video of %dx%d",
                    image->width, image->height, video->width, video->height);

    if (video->frame_count % video->stride == 0 && !send_frame(video, image, error))
        return false;
    video->frame_count++;
    return true;
}

static bool wait_for_ffmpeg(mote_video *video, mote_error *error) {
    return mote_process_finish(&video->encoder, &video->failure) || report_failure(video, error);
}

void mote_video_set_sound(mote_video *video, const mote_sound *sound, double start) {
    if (video && video->format->add_sound) {
        video->sound = sound;
        video->sound_start = fmax(fmin(start, 1e9), -1e9);
    }
}

static bool send_sound(mote_video *video) {
    static const float silence[1024] = {0};
    const mote_sound *sound = video->sound;
    int64_t at = llround(video->sound_start * sound->rate);
    int64_t end = at + llround((double)video->frame_count / video->fps * sound->rate);

    for (int64_t count; at < end; at += count) {
        bool is_heard = at >= 0 && at < sound->frame_count;
        count = is_heard ? sound->frame_count - at : COUNT_OF(silence) / sound->channels;
        count = MIN(count, (at < 0 ? MIN(end, 0) : end) - at);
        if (!mote_process_feed(&video->encoder,
                               is_heard ? sound->samples + at * sound->channels : silence,
                               (size_t)(count * sound->channels) * sizeof(float), &video->failure))
            return false;
    }
    return true;
}

static bool complete_with_sound(mote_video *video, mote_error *error) {
    *mote_put_signed(video->sample_rate_text, video->sound->rate) = 0;
    *mote_put_signed(video->channels_text, video->sound->channels) = 0;
    return open_file(video, SPOOL_FILE, error) &&
           run_ffmpeg(video, video->format->add_sound, error) &&
           (send_sound(video) || report_failure(video, error)) && wait_for_ffmpeg(video, error) &&
           mote_output_commit(&video->files[SPOOL_FILE], error);
}

static bool complete(mote_video *video, mote_error *error) {
    if (video->failure.status != MOTE_OK)
        return report_failure(video, error);
    if (video->frame_count == 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "cannot write \"%s\": it has no frames",
                    video->path);

    if (!wait_for_ffmpeg(video, error))
        return false;
    if (video->sound)
        return complete_with_sound(video, error);
    if (video->is_gif && !(run_ffmpeg(video, encode_gif, error) && wait_for_ffmpeg(video, error)))
        return false;
    return mote_output_commit(&video->files[VIDEO_FILE], error);
}

bool mote_video_finish(mote_video *video, mote_error *error) {
    if (!video)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the video is NULL");

    bool is_complete = complete(video, error);
    mote_video_abandon(video);
    return is_complete;
}

void mote_video_abandon(mote_video *video) {
    if (!video)
        return;

    mote_process_kill(&video->encoder);
    for (int which = 0; which < FILE_COUNT; which++)
        mote_output_abandon(&video->files[which]);
    mote_arena_release(&video->memory);
}
