// tinyobjloader has no C interface.
#include "compiler/meshes/obj_library.h"

#include <cmath>
#include <istream>

extern "C" {
#include "backends/elementary.h"
}

// It reads numbers with std::pow, which C libraries round differently.
namespace tinyobj {
namespace std {
using namespace ::std;
static double pow(double base, int exponent) {
    return ug_pow(base, exponent);
}
} // namespace std
} // namespace tinyobj

#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

namespace {

struct reader : std::streambuf {
    reader(char *text, size_t size) {
        setg(text, text, text + size);
    }

    void add_face(const tinyobj::index_t *indices, size_t count) {
        for (size_t i = 0; i < count; i++)
            corners.push_back({{from_start(indices[i].vertex_index, UG_OBJ_POSITION),
                                from_start(indices[i].texcoord_index, UG_OBJ_UV),
                                from_start(indices[i].normal_index, UG_OBJ_NORMAL)}});
        faces.push_back({static_cast<size_t>(gptr() - eback()) - 1, material, count});
    }

    // A negative index counts back from the last item so far.
    int32_t from_start(int32_t index, size_t list) const {
        const int32_t item =
            index + (index < 0 ? static_cast<int32_t>(lists[list].size() / 3) + 1 : 0);
        return index < 0 && item < 1 ? -1 : item;
    }

    std::vector<float> lists[UG_OBJ_LISTS];
    std::vector<ug_obj_corner> corners;
    std::vector<ug_obj_face> faces;
    std::string names = std::string(1, '\0');
    size_t material = 0;
};

template <size_t list> void add_item(void *context, float x, float y, float z) {
    std::vector<float> &items = static_cast<reader *>(context)->lists[list];
    items.insert(items.end(), {x, y, z});
}

tinyobj::callback_t callbacks() {
    tinyobj::callback_t on;
    on.vertex_cb = [](void *context, float x, float y, float z, float) {
        add_item<UG_OBJ_POSITION>(context, x, y, z);
    };
    on.texcoord_cb = add_item<UG_OBJ_UV>;
    on.normal_cb = add_item<UG_OBJ_NORMAL>;
    on.index_cb = [](void *context, tinyobj::index_t *indices, int count) {
        static_cast<reader *>(context)->add_face(indices, static_cast<size_t>(count));
    };
    on.usemtl_cb = [](void *context, const char *name, int) {
        reader &into = *static_cast<reader *>(context);
        into.material = into.names.size();
        into.names.append(name).push_back('\0');
    };
    return on;
}

} // namespace

void ug_parse_obj(const char *text, size_t size, void (*take)(void *context, const ug_obj *obj),
                  void *context) {
    try {
        reader file(const_cast<char *>(text), size);
        std::istream stream(&file);
        tinyobj::LoadObjWithCallback(stream, callbacks(), &file);
        ug_obj obj = {
            {}, {}, file.corners.data(), file.faces.data(), file.faces.size(), file.names.data()};
        for (size_t i = 0; i < UG_OBJ_LISTS; i++) {
            obj.lists[i] = file.lists[i].data();
            obj.counts[i] = file.lists[i].size() / 3;
        }
        take(context, &obj);
    } catch (const std::bad_alloc &) {
    }
}
