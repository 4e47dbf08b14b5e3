#include "client/level/import/gltf.h"

#include "camsync_level.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <tiny_gltf.h>

namespace {

using std::string;
using std::to_string;

/* tinygltf reads nested JSON by recursion. */
constexpr int NESTING_MAX = 100;
/* Nodes may share a mesh, so a small file can ask for any amount of work. */
constexpr size_t PRIMITIVES_MAX = CAMSYNC_LEVEL_TRIANGLES_MAX;

/* Thrown once the error has been filled in. */
struct failure {};

template <typename... Values> void need(bool holds, const char *what, Values... numbers) {
    if (holds)
        return;
    string text = what;
    ((text.replace(text.find('#'), 1, to_string(numbers))), ...);
    throw std::runtime_error(text);
}

template <typename Item>
const Item &item(const std::vector<Item> &all, int index, const char *what) {
    if (index < 0 || size_t(index) >= all.size())
        throw std::runtime_error(string("there is no ") + what + " " + to_string(index));
    return all[index];
}

template <typename Number> Number read_as(const uint8_t *at) {
    Number number;
    std::memcpy(&number, at, sizeof number);
    return number;
}

/* Parsing ---------------------------------------------------------------------------------------*/

/* Given to tinygltf as the folder, to tell its lookups there from those in the working folder. */
constexpr std::string_view BESIDE = "beside/";

struct other_files {
    const char *folder;
    uintmax_t bytes_left;

    std::filesystem::path path_of(const string &name) const {
        return std::filesystem::path(folder) / name.substr(BESIDE.size());
    }
};

/* Textures are reported as missing, which tinygltf allows. */
bool file_exists(const string &name, void *context) {
    const auto *files = static_cast<other_files *>(context);
    if (!files->folder || name.rfind(BESIDE, 0) != 0)
        return false;
    std::filesystem::path path = files->path_of(name);
    for (const char *picture : {".png", ".jpg", ".jpeg", ".webp", ".ktx2"})
        if (path.extension() == picture)
            return false;
    std::error_code unreadable;
    return std::filesystem::is_regular_file(path, unreadable);
}

bool read_file(std::vector<uint8_t> *bytes, string *why, const string &name, void *context) {
    auto *files = static_cast<other_files *>(context);
    uintmax_t size = std::filesystem::file_size(files->path_of(name));
    need(size <= files->bytes_left, "the files of a level may be at most 1 GiB together");
    files->bytes_left -= size;
    bytes->resize(size);
    std::ifstream file(files->path_of(name), std::ios::binary);
    *why = "it cannot be read";
    return bool(file.read(reinterpret_cast<char *>(bytes->data()), std::streamsize(size)));
}

[[maybe_unused]] bool size_of_file(size_t *size, string *, const string &name, void *context) {
    *size = std::filesystem::file_size(static_cast<other_files *>(context)->path_of(name));
    return true;
}

/* Only later versions of tinygltf have this callback. With an int, this overload is tried first. */
template <class Callbacks>
auto add_size_callback(Callbacks &callbacks, int) -> decltype(void(callbacks.GetFileSizeInBytes)) {
    callbacks.GetFileSizeInBytes = size_of_file;
}

template <class Callbacks> void add_size_callback(Callbacks &, long) {
}

/* Those versions also ignore the whole set unless every callback is given. */
tinygltf::FsCallbacks callbacks_for(other_files &files) {
    tinygltf::FsCallbacks callbacks{};
    callbacks.FileExists = file_exists;
    callbacks.ExpandFilePath = [](const string &name, void *) { return name; };
    callbacks.ReadWholeFile = read_file;
    callbacks.WriteWholeFile = [](string *, const string &, const std::vector<uint8_t> &, void *) {
        return false;
    };
    callbacks.user_data = &files;
    add_size_callback(callbacks, 0);
    return callbacks;
}

void check_nesting(const uint8_t *json, size_t size) {
    bool quoted = false;
    int depth = 0;
    for (size_t i = 0; i < size; i++) {
        if (json[i] == '"')
            quoted = !quoted;
        else if (quoted)
            i += json[i] == '\\';
        else
            depth += (json[i] == '[' || json[i] == '{') - (json[i] == ']' || json[i] == '}');
        need(depth <= NESTING_MAX, "its JSON is nested more than # deep", NESTING_MAX);
    }
}

/* Returns the size of the JSON. tinygltf 2.7 would read past a binary chunk that is cut short. */
size_t check_chunks(const uint8_t *glb, size_t size) {
    need(size >= 20, "it is cut short");
    need(read_as<uint32_t>(glb + 4) == 2, "it is version #, not 2", read_as<uint32_t>(glb + 4));
    uint64_t whole = read_as<uint32_t>(glb + 8), json = read_as<uint32_t>(glb + 12);
    need(whole <= size, "it is cut short: # of # bytes", size, whole);
    uint64_t end = 20 + json;
    if (end + 8 <= whole)
        end += 8 + uint64_t(read_as<uint32_t>(glb + end));
    need(end <= whole, "a chunk runs past the end of the file");
    return json;
}

/* Checked first, as tinygltf's complaint about such a file does not name the cause. */
void check_extensions(const tinygltf::Model &model) {
    for (const string &name : model.extensionsRequired)
        if (name.find("compression") != string::npos || name.find("instancing") != string::npos)
            throw std::runtime_error("it needs " + name + ", which is not read; export it without");
}

void parse(const uint8_t *data, size_t size, const char *folder, tinygltf::Model &model) {
    other_files files = {folder, CAMSYNC_LEVEL_FILE_MAX - size};
    tinygltf::TinyGLTF parser;
    parser.SetFsCallbacks(callbacks_for(files));
    parser.SetImageLoader([](tinygltf::Image *, int, string *, string *, int, int, const uint8_t *,
                             int, void *) { return true; },
                          nullptr);
    bool binary = size >= 4 && std::memcmp(data, "glTF", 4) == 0;
    size_t json_size = binary ? check_chunks(data, size) : size;
    check_nesting(binary ? data + 20 : data, json_size);
    string why, warnings, base(BESIDE);
    const auto *text = reinterpret_cast<const char *>(data);
    bool parsed = binary ? parser.LoadBinaryFromMemory(&model, &why, &warnings, data, size, base)
                         : parser.LoadASCIIFromString(&model, &why, &warnings, text, size, base);
    check_extensions(model);
    if (parsed)
        return;
    why = why.substr(0, std::min(why.find('\n'), size_t(160)));
    if (!folder && why.rfind("File not found", 0) == 0)
        why += "; send one file that holds everything, such as a .glb";
    throw std::runtime_error(why.empty() ? "it is not glTF 2.0" : why);
}

/* Accessors -------------------------------------------------------------------------------------*/

/* Rows of numbers in a buffer view, which are known to lie within it. */
class rows {
  public:
    rows(const tinygltf::Model &model, int view_index, size_t offset, size_t count, size_t width,
         int component_type)
        : type(component_type) {
        const auto &view = item(model.bufferViews, view_index, "buffer view");
        const auto &bytes = item(model.buffers, view.buffer, "buffer").data;
        int component_size = tinygltf::GetComponentSizeInBytes(type);
        need(component_size > 0 && component_size <= 4, "# is no component type", type);
        size = component_size;
        stride = view.byteStride ? view.byteStride : width * size;
        need(view.byteOffset <= bytes.size() && view.byteLength <= bytes.size() - view.byteOffset,
             "buffer view # runs past the end of its buffer", view_index);
        need(offset <= view.byteLength &&
                 (count == 0 || (count - 1) * stride + width * size <= view.byteLength - offset),
             "an accessor runs past the end of buffer view #", view_index);
        start = bytes.data() + view.byteOffset + offset;
    }

    double at(size_t row, size_t column, bool normalized) const {
        const uint8_t *number = start + row * stride + column * size;
        auto scaled = [=](double value, double most) {
            return normalized ? std::max(value / most, -1.0) : value;
        };
        switch (type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return scaled(read_as<int8_t>(number), INT8_MAX);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return scaled(*number, UINT8_MAX);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return scaled(read_as<int16_t>(number), INT16_MAX);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return scaled(read_as<uint16_t>(number), UINT16_MAX);
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return read_as<float>(number);
        default:
            return read_as<uint32_t>(number);
        }
    }

  private:
    int type;
    const uint8_t *start;
    size_t size, stride;
};

/* A sparse accessor replaces some of the rows. */
void read_sparse(const tinygltf::Model &model, const tinygltf::Accessor &accessor, size_t width,
                 std::vector<double> &numbers) {
    const auto &sparse = accessor.sparse;
    size_t count = sparse.count;
    need(count <= accessor.count, "a sparse accessor replaces more rows than it has");
    rows places(model, sparse.indices.bufferView, sparse.indices.byteOffset, count, 1,
                sparse.indices.componentType);
    rows values(model, sparse.values.bufferView, sparse.values.byteOffset, count, width,
                accessor.componentType);
    for (size_t i = 0; i < count; i++) {
        double row = places.at(i, 0, false);
        need(row >= 0 && row < double(accessor.count),
             "a sparse accessor names a row that it lacks");
        for (size_t k = 0; k < width; k++)
            numbers[size_t(row) * width + k] = values.at(i, k, accessor.normalized);
    }
}

std::vector<double> read_accessor(const tinygltf::Model &model, int index, int type) {
    const auto &accessor = item(model.accessors, index, "accessor");
    need(accessor.type == type, "accessor # is of the wrong type", index);
    need(accessor.count <= CAMSYNC_LEVEL_VERTICES_MAX,
         "accessor # is too long: a level may have at most # triangles and # vertices", index,
         CAMSYNC_LEVEL_TRIANGLES_MAX, CAMSYNC_LEVEL_VERTICES_MAX);
    need(accessor.bufferView >= 0 || accessor.sparse.isSparse, "accessor # has no data", index);
    size_t width = type == TINYGLTF_TYPE_VEC3 ? 3 : 1;
    std::vector<double> numbers(accessor.count * width);
    if (accessor.bufferView >= 0) {
        rows all(model, accessor.bufferView, accessor.byteOffset, accessor.count, width,
                 accessor.componentType);
        for (size_t i = 0; i < numbers.size(); i++)
            numbers[i] = all.at(i / width, i % width, accessor.normalized);
    }
    if (accessor.sparse.isSparse)
        read_sparse(model, accessor, width, numbers);
    return numbers;
}

/* Transforms, in doubles: a node may stand far from the origin ----------------------------------*/

using vector3 = std::array<double, 3>;

struct transform {
    std::array<vector3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    vector3 origin = {0, 0, 0};

    vector3 add_turned(vector3 sum, const double *v) const {
        for (size_t i = 0; i < 3; i++)
            sum[i] += axes[0][i] * v[0] + axes[1][i] * v[1] + axes[2][i] * v[2];
        return sum;
    }

    transform then(const transform &parent) const {
        transform both;
        for (size_t i = 0; i < 3; i++)
            both.axes[i] = parent.add_turned({0, 0, 0}, axes[i].data());
        both.origin = parent.add_turned(parent.origin, origin.data());
        return both;
    }

    bool mirrors() const {
        double volume = 0;
        for (size_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++)
            volume += axes[0][i] * (axes[1][j] * axes[2][k] - axes[1][k] * axes[2][j]);
        return volume < 0;
    }
};

std::vector<double> or_default(const std::vector<double> &given,
                               const std::vector<double> &absent) {
    need(given.empty() || given.size() == absent.size(),
         "a node's transform has # numbers where # belong", given.size(), absent.size());
    return given.empty() ? absent : given;
}

transform transform_of(const tinygltf::Node &node) {
    if (!node.matrix.empty()) {
        auto m = or_default(node.matrix, std::vector<double>(16));
        return {{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}},
                {m[12], m[13], m[14]}};
    }
    auto move = or_default(node.translation, {0, 0, 0}), scale = or_default(node.scale, {1, 1, 1});
    auto q = or_default(node.rotation, {0, 0, 0, 1});
    double twice = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    transform made;
    for (size_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
        made.axes[i][i] = scale[i] * (1 - twice * (q[j] * q[j] + q[k] * q[k]));
        made.axes[i][j] = scale[i] * twice * (q[i] * q[j] + q[k] * q[3]);
        made.axes[i][k] = scale[i] * twice * (q[i] * q[k] - q[j] * q[3]);
        made.origin[i] = move[i];
    }
    return made;
}

/* The scene -------------------------------------------------------------------------------------*/

struct scene_reader {
    const tinygltf::Model &model;
    const cs_gltf_sink &sink;
    cs_error *error;
    uint32_t vertex_count = 0;
    size_t primitive_count = 0;

    /* Returns the sink's numbers for the primitive's corners, in order. */
    std::vector<uint32_t> add_vertices(const tinygltf::Primitive &primitive,
                                       const transform &place) {
        auto xyz = read_accessor(model, primitive.attributes.at("POSITION"), TINYGLTF_TYPE_VEC3);
        uint32_t first = vertex_count, count = xyz.size() / 3;
        std::vector<uint32_t> corners;
        for (uint32_t i = 0; i < count; i++, vertex_count++) {
            if (sink.add_vertex(sink.mesh, place.add_turned(place.origin, &xyz[3 * i]).data(),
                                error))
                throw failure();
            if (primitive.indices < 0)
                corners.push_back(first + i);
        }
        if (primitive.indices >= 0)
            for (double index : read_accessor(model, primitive.indices, TINYGLTF_TYPE_SCALAR)) {
                need(index >= 0 && index < count, "accessor # has an index past its # vertices",
                     primitive.indices, count);
                corners.push_back(first + uint32_t(index));
            }
        return corners;
    }

    void add_primitive(const tinygltf::Primitive &primitive, const transform &place) {
        need(++primitive_count <= PRIMITIVES_MAX, "it has more than # primitives", PRIMITIVES_MAX);
        bool strip = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP;
        bool fan = primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
        if ((!strip && !fan && primitive.mode != TINYGLTF_MODE_TRIANGLES) ||
            !primitive.attributes.count("POSITION"))
            return;
        std::vector<uint32_t> all = add_vertices(primitive, place);
        bool mirrored = place.mirrors();
        for (size_t i = 0; i + 2 < all.size(); i += strip || fan ? 1 : 3) {
            uint32_t corners[3] = {all[fan ? 0 : i], all[i + 1], all[i + 2]};
            if (mirrored != (strip && i % 2))
                std::swap(corners[1], corners[2]);
            if (sink.add_triangle(sink.mesh, corners, error))
                throw failure();
        }
    }

    void add_scene(const tinygltf::Scene &scene) {
        std::vector<std::pair<int, transform>> waiting; /* nodes, with their parents' transforms */
        std::vector<bool> reached(model.nodes.size());
        for (int root : scene.nodes)
            waiting.emplace_back(root, transform());
        for (size_t next = 0; next < waiting.size(); next++) {
            int index = waiting[next].first;
            const auto &node = item(model.nodes, index, "node");
            need(!reached[index], "node # has two parents, or is its own ancestor", index);
            need(!node.extensions.count("EXT_mesh_gpu_instancing"),
                 "node # uses EXT_mesh_gpu_instancing, which is not read; export it without",
                 index);
            reached[index] = true;
            transform place = transform_of(node).then(waiting[next].second);
            if (node.mesh >= 0)
                for (const auto &primitive : item(model.meshes, node.mesh, "mesh").primitives)
                    add_primitive(primitive, place);
            for (int child : node.children)
                waiting.emplace_back(child, place);
        }
    }
};

} // namespace

int cs_gltf_read(const uint8_t *data, size_t size, const char *folder, const cs_gltf_sink *sink,
                 cs_error *error) {
    try {
        tinygltf::Model model;
        parse(data, size, folder, model);
        const auto &scene = item(model.scenes, std::max(model.defaultScene, 0), "scene");
        scene_reader{model, *sink, error}.add_scene(scene);
        return CS_OK;
    } catch (const failure &) {
        return error->code;
    } catch (const std::bad_alloc &) {
        return cs_fail_memory(error);
    } catch (const std::exception &cause) {
        return cs_fail(error, CS_E_INVALID, "glTF: %s", cause.what());
    }
}
