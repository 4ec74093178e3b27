// Encodes an EXR image.
#include "io/image/openexr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfFramesPerSecond.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

namespace {

// The library goes back to write its table of offsets, and says nothing if that fails. In memory it
// cannot.
class memory_sink : public Imf::OStream {
  public:
    memory_sink() : OStream("EXR") {
    }

    void write(const char *from, int count) override {
        bytes.resize(std::max<uint64_t>(bytes.size(), offset + count));
        std::memcpy(bytes.data() + offset, from, count);
        offset += count;
    }

    uint64_t tellp() override {
        return offset;
    }

    void seekp(uint64_t to) override {
        offset = to;
    }

    const std::vector<char> &contents() const {
        return bytes;
    }

  private:
    std::vector<char> bytes;
    uint64_t offset = 0;
};

Imf::Header header_of(const exr_output &image) {
    Imf::Header header(image.width, image.height);
    header.compression() = Imf::ZIP_COMPRESSION;
    Imf::addChromaticities(header, Imf::Chromaticities());
    if (image.fps > 0) {
        Imf::addFramesPerSecond(header, Imf::guessExactFps(image.fps));
        Imf::addWorldToCamera(header, Imath::M44f(image.world_to_camera));
        Imf::addWorldToNDC(header, Imath::M44f(image.world_to_ndc));
    }

    for (int i = 0; i < image.channel_count; i++)
        header.channels().insert(image.channels[i].name,
                                 Imf::Channel(image.channels[i].is_half ? Imf::HALF : Imf::FLOAT));
    return header;
}

// A row at a time, since the library converts nothing that it writes.
void encode(const exr_output &image, memory_sink &sink) {
    size_t width = image.width;
    std::vector<float> floats(width * image.channel_count);
    std::vector<Imath::half> halves(floats.size());
    Imf::FrameBuffer row;
    for (int i = 0; i < image.channel_count; i++)
        row.insert(image.channels[i].name,
                   image.channels[i].is_half
                       ? Imf::Slice(Imf::HALF, reinterpret_cast<char *>(&halves[i * width]),
                                    sizeof(Imath::half), 0)
                       : Imf::Slice(Imf::FLOAT, reinterpret_cast<char *>(&floats[i * width]),
                                    sizeof(float), 0));

    Imf::OutputFile file(sink, header_of(image), 0);
    file.setFrameBuffer(row);
    for (size_t y = 0; y < static_cast<size_t>(image.height); y++) {
        for (int i = 0; i < image.channel_count; i++) {
            const exr_channel &channel = image.channels[i];
            for (size_t x = 0; x < width; x++) {
                float value = channel.values[(y * width + x) * channel.stride] * channel.scale;
                floats[i * width + x] = value;
                halves[i * width + x] =
                    std::min<float>(std::max<float>(value, -HALF_MAX), HALF_MAX);
            }
        }
        file.writePixels(1);
    }
}

} // namespace

bool mote_encode_exr(exr_output *image) {
    try {
        memory_sink sink;
        encode(*image, sink);
        image->write(image->user, sink.contents().data(), sink.contents().size());
        return true;
    } catch (const std::exception &exception) {
        std::snprintf(image->fault, sizeof image->fault, "%s", exception.what());
        return false;
    }
}
