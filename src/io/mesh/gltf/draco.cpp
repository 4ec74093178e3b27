// Decodes a mesh that Draco has compressed.
#include "io/mesh/gltf/draco.h"

#include <cstdio>
#include <draco/compression/decode.h>
#include <exception>

namespace {

template <typename Item> Item *allocate(const draco_mesh *mesh, size_t count) {
    return static_cast<Item *>(mesh->allocate(mesh->user, count, sizeof(Item)));
}

bool fail(draco_mesh *mesh, const char *cause) {
    std::snprintf(mesh->fault, sizeof mesh->fault, "%s", cause);
    return false;
}

template <typename Value>
bool copy_values(const draco::PointAttribute &from, draco_mesh *mesh, draco_attribute *to) {
    Value *values = allocate<Value>(mesh, static_cast<size_t>(mesh->point_count) * to->width);
    to->values = values;
    for (uint32_t i = 0; values && i < mesh->point_count; i++, values += to->width) {
        draco::AttributeValueIndex index = from.mapped_index(draco::PointIndex(i));
        if (index.value() >= from.size() || !from.ConvertValue(index, values))
            return fail(mesh, "an attribute lacks a value");
    }
    return values != nullptr;
}

bool copy_mesh(draco::Mesh &from, draco_mesh *mesh) {
    mesh->point_count = from.num_points();
    mesh->index_count = 3 * from.num_faces();
    mesh->attribute_count = from.num_attributes();
    mesh->indices = allocate<uint32_t>(mesh, mesh->index_count);
    mesh->attributes = allocate<draco_attribute>(mesh, mesh->attribute_count);
    if (!mesh->indices || !mesh->attributes)
        return false;

    for (uint32_t i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = from.face(draco::FaceIndex(i / 3))[i % 3].value();

    // Whether integers are fractions is for the glTF's accessor to say.
    for (int i = 0; i < from.num_attributes(); i++) {
        draco::PointAttribute &attribute = *from.attribute(i);
        draco_attribute *to = &mesh->attributes[i];
        attribute.set_normalized(false);
        *to = {attribute.unique_id(), attribute.num_components(),
               !draco::IsDataTypeIntegral(attribute.data_type()), nullptr};
        if (!(to->are_floats ? copy_values<float> : copy_values<int32_t>)(attribute, mesh, to))
            return false;
    }
    return true;
}

} // namespace

bool mote_decode_draco(const char *bytes, size_t size, draco_mesh *mesh) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(bytes, size);
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        return decoded.ok() ? copy_mesh(*decoded.value(), mesh)
                            : fail(mesh, decoded.status().error_msg());
    } catch (const std::exception &exception) {
        return fail(mesh, exception.what());
    }
}
