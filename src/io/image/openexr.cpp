// Decodes an EXR image.
#include "io/image/openexr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

class memory_stream : public Imf::IStream {
  public:
    memory_stream(const char *bytes, size_t size) : IStream("EXR"), bytes(bytes), size(size) {
    }

    bool read(char *to, int count) override {
        if (offset > size || static_cast<uint64_t>(count) > size - offset)
            throw std::runtime_error("it is cut off");
        std::memcpy(to, bytes + offset, count);
        return (offset += count) < size;
    }

    uint64_t tellg() override {
        return offset;
    }

    void seekg(uint64_t to) override {
        offset = to;
    }

  private:
    const char *bytes;
    uint64_t size;
    uint64_t offset = 0;
};

// The names of red, green, blue and alpha; empty for one that is not there. Colour comes from the
// unnamed layer, or else from Blender's combined pass, or else from the first layer that has any.
std::vector<std::string> choose_channels(const Imf::ChannelList &list) {
    std::vector<std::string> layers;
    std::vector<std::string> others;
    for (auto each = list.begin(); each != list.end(); ++each) {
        std::string name = each.name();
        std::string layer = name.substr(0, name.rfind('.') + 1);
        if (name == layer + "R")
            layers.push_back(layer);
        if (name != "A")
            others.push_back(name);
    }

    auto rank = [](const std::string &layer) {
        return layer.empty() ? 0 : layer.find("Combined") != std::string::npos ? 1 : 2;
    };
    auto best = std::min_element(layers.begin(), layers.end(),
                                 [&](auto &a, auto &b) { return rank(a) < rank(b); });
    auto if_there = [&](const std::string &name) { return list.findChannel(name) ? name : ""; };
    if (best != layers.end())
        return {*best + "R", if_there(*best + "G"), if_there(*best + "B"), if_there(*best + "A")};
    if (others.size() > 1)
        throw std::runtime_error("it has several channels, and none is named R; save it as RGB");
    return {others.empty() ? "A" : others[0], "", "", others.empty() ? "" : if_there("A")};
}

bool is_within(const Imath::Box2i &inner, const Imath::Box2i &outer) {
    return outer.intersects(inner.min) && outer.intersects(inner.max);
}

// The image is the display window. Pixels that the data window leaves out are 0.
bool decode(Imf::InputFile &file, exr_image *image) {
    const Imath::Box2i &shown = file.header().displayWindow();
    const Imath::Box2i &stored = file.header().dataWindow();
    const Imath::Box2i &window = is_within(stored, shown) ? shown : stored;
    int64_t width = int64_t{window.max.x} - window.min.x + 1;
    int64_t height = int64_t{window.max.y} - window.min.y + 1;

    std::vector<std::string> names = choose_channels(file.header().channels());
    bool has_color = !names[1].empty() || !names[2].empty();
    float *const *channels =
        image->begin(image->user, static_cast<double>(width), static_cast<double>(height),
                     has_color, !names[3].empty());
    if (!channels)
        return false;

    Imf::FrameBuffer frame;
    for (int k = 0; k < 4; k++)
        if (!names[k].empty())
            frame.insert(names[k], Imf::Slice::Make(Imf::FLOAT, channels[k], window));
    file.setFrameBuffer(frame);
    file.readPixels(stored.min.y, stored.max.y);

    for (int k = 0; k < 4; k++)
        for (int64_t y = 0; !names[k].empty() && y < height / 2; y++)
            std::swap_ranges(channels[k] + y * width, channels[k] + (y + 1) * width,
                             channels[k] + (height - 1 - y) * width);
    return true;
}

} // namespace

bool mote_decode_exr(const char *bytes, size_t size, exr_image *image) {
    try {
        memory_stream stream(bytes, size);
        Imf::InputFile file(stream, 0);
        return decode(file, image);
    } catch (const std::exception &exception) {
        std::snprintf(image->fault, sizeof image->fault, "%s", exception.what());
        return false;
    }
}
