#include "client/formats/skeleton.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const centre[] = {"", NULL};
static const char *const left[] = {"left", "l", NULL}, *const right[] = {"right", "r", NULL};

/* Likeliest first. Rigify numbers one chain from the hips ("spine") to the head ("spine.006"). */
static const char *const heads[] = {"head", "head1", "spine006", NULL};
static const char *const necks[] = {"neck",      "neck1",    "neck01", "lowerneck",
                                    "necklower", "spine004", NULL};
static const char *const chests[] = {"chest4",     "chest3",     "chest2", "chest",
                                     "chestupper", "upperchest", "thorax", NULL};
static const char *const spines[] = {"spine003", "spine05", "spine03", "spine3",
                                     "spine2",   "spine1",  "spine",   NULL};
static const char *const hands[] = {"wrist", "hand", NULL}, *const feet[] = {"ankle", "foot", NULL};
static const char *const thighs[] = {"upleg", "upperleg", "thigh", "thighbend",
                                     "femur", "hip",      NULL};

/* A name's letters and digits in lower case, with a bit set where each of its words starts. */
typedef struct flat_name {
    char text[CS_JOINT_NAME_SIZE];
    size_t size;
    uint64_t starts;
} flat_name;

typedef struct skeleton {
    const cs_joint *joints;
    int count;
} skeleton;

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_alphanumeric(char c) {
    return is_upper(c) || is_lower(c) || (c >= '0' && c <= '9');
}

/* Takes `word` off the end of the first `*size` characters, if it is there. */
static bool strip(const flat_name *name, size_t *size, const char *word) {
    size_t length = strlen(word);
    bool there = length <= *size && memcmp(name->text + *size - length, word, length) == 0;
    *size -= there ? length : 0;
    return there;
}

static flat_name flatten(const char *name) {
    flat_name flat = {0};
    for (char before = ' '; *name; before = *name++) {
        if (*name == ':' || *name == '|')
            flat = (flat_name){0};
        if (!is_alphanumeric(*name))
            continue;
        bool new_word = is_upper(*name) ? !is_upper(before) || is_lower(name[1])
                                        : is_lower(*name) && !is_lower(before) && !is_upper(before);
        flat.starts |= (uint64_t)new_word << flat.size;
        flat.text[flat.size++] = (char)(is_upper(*name) ? *name + 32 : *name);
    }
    for (const char *const *tag = WORDS("jnt", "joint", "bind", "bone"); *tag; tag++)
        strip(&flat, &flat.size, *tag);
    return flat;
}

static bool ends_with_word(const flat_name *name, size_t size, const char *const *words) {
    for (; *words; words++) {
        size_t rest = size;
        if (strip(name, &rest, *words) && name->starts >> rest & 1)
            return true;
    }
    return false;
}

/* The length of the prefix before `first` and `second`, which end the name; INT_MAX if they don't,
 * or if the prefix makes it another joint: an IK handle, or a left "hip" when no side is wanted. */
static int prefix_before(const flat_name *name, const char *first, const char *second) {
    size_t size = name->size;
    if (!strip(name, &size, second) || !strip(name, &size, first) || !(name->starts >> size & 1))
        return INT_MAX;
    bool sided = ends_with_word(name, size, left) || ends_with_word(name, size, right);
    return sided || ends_with_word(name, size, WORDS("ik")) ? INT_MAX : (int)size;
}

static int prefix_size(const flat_name *name, const char *word, const char *const *sides) {
    int best = INT_MAX;
    for (; *sides; sides++) {
        int before = prefix_before(name, *sides, word), after = prefix_before(name, word, *sides);
        best = before < best ? before : best;
        best = after < best ? after : best;
    }
    return best;
}

static int named(skeleton body, const char *const *words, const char *const *sides) {
    int found = CS_NO_JOINT, shortest = INT_MAX;
    for (; *words && found == CS_NO_JOINT; words++)
        for (int joint = 0; joint < body.count; joint++) {
            flat_name name = flatten(body.joints[joint].name);
            int size = prefix_size(&name, *words, sides);
            if (size < shortest) {
                shortest = size;
                found = joint;
            }
        }
    return found;
}

static int either(int joint, int otherwise) {
    return joint == CS_NO_JOINT ? otherwise : joint;
}

static int parent_of(skeleton body, int joint) {
    return joint == CS_NO_JOINT ? CS_NO_JOINT : body.joints[joint].parent;
}

static int common_ancestor(skeleton body, int a, int b) {
    while (a != b && a != CS_NO_JOINT && b != CS_NO_JOINT) {
        if (a > b)
            a = parent_of(body, a);
        else
            b = parent_of(body, b);
    }
    return a == b ? a : CS_NO_JOINT;
}

/* Spines have any number of joints, so an unnamed chest is the one that carries the neck. */
static int find_chest(skeleton body, int neck, int hips) {
    int carrier = parent_of(body, neck);
    return either(named(body, chests, centre),
                  carrier > hips ? carrier : named(body, spines, centre));
}

void cs_skeleton_find(const cs_joint *joints, int count, int landmarks[CS_LANDMARK_COUNT]) {
    skeleton body = {joints, count};
    for (int side = 0; side < 2; side++) {
        const char *const *sides = side ? right : left;
        int foot = landmarks[CS_BONE_LEFT_FOOT + side] = named(body, feet, sides);
        landmarks[CS_BONE_LEFT_HAND + side] = named(body, hands, sides);
        landmarks[CS_LEFT_THIGH + side] =
            either(named(body, thighs, sides), parent_of(body, parent_of(body, foot)));
    }
    int crotch = common_ancestor(body, landmarks[CS_LEFT_THIGH], landmarks[CS_RIGHT_THIGH]);
    landmarks[CS_BONE_HIPS] =
        either(named(body, WORDS("hips", "hip", "pelvis"), centre), either(crotch, 0));
    landmarks[CS_BONE_HEAD] = named(body, heads, centre);
    landmarks[CS_BONE_NECK] = named(body, necks, centre);
    landmarks[CS_BONE_CHEST] = find_chest(body, landmarks[CS_BONE_NECK], landmarks[CS_BONE_HIPS]);
    landmarks[CS_BONE_ROOT] = named(body, WORDS("root"), centre);
}

static double distance(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* Along the joints from `from` up to its ancestor `to`, or straight if that is not one. */
static double chain_length(skeleton body, int from, int to) {
    if (common_ancestor(body, from, to) != to)
        return distance(body.joints[from].position, body.joints[to].position);
    double length = 0;
    for (; from != to; from = parent_of(body, from))
        length += distance(body.joints[from].position, body.joints[parent_of(body, from)].position);
    return length;
}

static double widest_extent(skeleton body, int first) {
    double widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int joint = first; joint < body.count; joint++) {
            low = fmin(low, body.joints[joint].position[axis]);
            high = fmax(high, body.joints[joint].position[axis]);
        }
        widest = fmax(widest, high - low);
    }
    return widest;
}

double cs_skeleton_stature(const cs_joint *joints, int count,
                           const int landmarks[CS_LANDMARK_COUNT]) {
    const double ankle_to_head = 0.86; /* of a person's height, to the joint under the skull */
    skeleton body = {joints, count};
    int head = landmarks[CS_BONE_HEAD], foot = landmarks[CS_BONE_LEFT_FOOT];
    int thigh = landmarks[CS_LEFT_THIGH], other = landmarks[CS_RIGHT_THIGH];
    if (head == CS_NO_JOINT || foot == CS_NO_JOINT || thigh == CS_NO_JOINT || other == CS_NO_JOINT)
        return widest_extent(body, landmarks[CS_BONE_HIPS]);
    double crotch[3];
    for (int i = 0; i < 3; i++)
        crotch[i] = (joints[thigh].position[i] + joints[other].position[i]) / 2;
    return (chain_length(body, foot, thigh) + distance(crotch, joints[head].position)) /
           ankle_to_head;
}

double cs_skeleton_guess_scale(double stature) {
    /* Metres, centimetres, millimetres, inches, the CMU database's inch / 0.45, decimetres, feet.
     */
    static const double units[] = {1, 0.01, 0.001, 0.0254, 0.056444, 0.1, 0.3048};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (stature * units[i] >= 1.45 && stature * units[i] <= 2.1)
            return units[i];
    return stature > 1e-6 ? 1.7 / stature : 1;
}
