#include "client/level/cast.h"

#include "client/level/triangle.h"

/* A gap this small is a touch, so a cast from where another stopped starts in touch. */
#define TOUCH 1e-7
/* A way leads into a wall if the sine of its angle to the wall is above this. */
#define GRAZING 1e-9
/* A triangle counts as behind a wall's plane if it stands out by no more than this share of the
 * centre's distance from the wall: rounded vertices make a flat slope slightly uneven. */
#define UNEVENNESS 0.01

enum { CONTACTS_MAX = 16 };

/* A plane that the sphere touches at the start. Its normal points at the sphere's centre. */
typedef struct contact {
    cs_vec normal;
    double distance;
} contact;

typedef struct sweep {
    const struct camsync_level *level;
    cs_sphere_path path;
    contact contacts[CONTACTS_MAX];
    int contact_count;
    contact nearest; /* of the contacts that are not yet in `contacts` */
    double share;
} sweep;

static cs_triangle triangle_from(const cs_triangles *mesh, uint32_t index, cs_vec start) {
    cs_triangle triangle;
    for (int i = 0; i < 3; i++)
        triangle.at[i] = cs_sub(cs_triangles_vertex(mesh, mesh->corners[index][i]), start);
    return triangle;
}

static bool is_behind(const cs_triangle *triangle, const contact *plane) {
    for (int i = 0; i < 3; i++)
        if (cs_dot(triangle->at[i], plane->normal) > TOUCH - (1 - UNEVENNESS) * plane->distance)
            return false;
    return true;
}

static bool is_left_out(const sweep *s, const cs_triangle *triangle) {
    for (int i = 0; i < s->contact_count; i++)
        if (is_behind(triangle, &s->contacts[i]))
            return true;
    return false;
}

/* A centre that is on the triangle itself is taken to be in front of it. */
static void note_contact(sweep *s, const cs_triangle *triangle) {
    cs_vec nearest = cs_triangle_nearest(triangle);
    double distance = cs_length(nearest);
    if (distance > s->path.radius + TOUCH || distance >= s->nearest.distance)
        return;
    cs_vec normal = distance > TOUCH / 2 ? cs_scale(nearest, -1) : cs_triangle_normal(triangle);
    double length = cs_length(normal);
    if (length > 0)
        s->nearest = (contact){cs_scale(normal, 1 / length), distance > TOUCH / 2 ? distance : 0};
}

/* A quick test that most triangles fail: the start is within `reach` of the triangle's box. */
static bool may_touch(const cs_triangle *triangle, double reach) {
    const cs_vec *at = triangle->at;
    return cs_min(at[0].x, cs_min(at[1].x, at[2].x)) <= reach &&
           cs_max(at[0].x, cs_max(at[1].x, at[2].x)) >= -reach &&
           cs_min(at[0].z, cs_min(at[1].z, at[2].z)) <= reach &&
           cs_max(at[0].z, cs_max(at[1].z, at[2].z)) >= -reach &&
           cs_min(at[0].y, cs_min(at[1].y, at[2].y)) <= reach &&
           cs_max(at[0].y, cs_max(at[1].y, at[2].y)) >= -reach;
}

static double sweep_triangle(void *context, uint32_t index) {
    sweep *s = context;
    cs_triangle triangle = triangle_from(&s->level->mesh, index, s->path.from);
    if (is_left_out(s, &triangle))
        return s->share;
    if (may_touch(&triangle, s->path.radius + TOUCH))
        note_contact(s, &triangle);
    double share = s->path.radius > TOUCH
                       ? cs_triangle_sphere(&triangle, s->path.way, s->path.radius)
                       : cs_triangle_ray(&triangle, s->path.way);
    if (share >= 0 && share < s->share)
        s->share = share;
    return s->share;
}

/* Each pass that finds a new contact is thrown away, and run again with that contact known. */
double cs_level_cast(const struct camsync_level *level, const cs_sphere_path *path) {
    sweep s = {.level = level, .path = *path};
    for (;;) {
        s.share = 1;
        s.nearest.distance = INFINITY;
        cs_hierarchy_search(&level->hierarchy, path, sweep_triangle, &s);
        if (s.nearest.distance == INFINITY)
            return s.share;
        if (cs_dot(path->way, s.nearest.normal) < -GRAZING * cs_length(path->way) ||
            s.contact_count == CONTACTS_MAX)
            return 0;
        s.contacts[s.contact_count++] = s.nearest;
    }
}

/* Inside a solid --------------------------------------------------------------------------------*/

typedef struct crossings {
    const struct camsync_level *level;
    cs_sphere_path ray;
    int exits; /* less the entries */
    double first;
    bool first_is_exit;
} crossings;

static double count_crossing(void *context, uint32_t index) {
    crossings *c = context;
    cs_triangle triangle = triangle_from(&c->level->mesh, index, c->ray.from);
    double share = cs_triangle_ray(&triangle, c->ray.way);
    if (share > 0 && share < INFINITY) {
        bool is_exit = cs_dot(cs_triangle_normal(&triangle), c->ray.way) > 0;
        c->exits += is_exit ? 1 : -1;
        if (share < c->first) {
            c->first = share;
            c->first_is_exit = is_exit;
        }
    }
    return 1;
}

/* A ray from inside leaves more solids than it enters. Where the whole level is wrapped in a shell
 * that faces inwards the count is one short, but the first face met is still an exit. Rays go four
 * ways, along no axis or diagonal, so that the back of an open surface is not taken for a solid. */
bool cs_level_contains(const struct camsync_level *level, cs_vec point) {
    static const cs_vec ways[] = {{0.5377, 0.6143, 0.5779},
                                  {0.6011, -0.5531, -0.5683},
                                  {-0.5857, 0.5449, -0.6067},
                                  {-0.5563, -0.5981, 0.5897}};
    for (int i = 0; i < 4; i++) {
        crossings c = {level, {point, cs_scale(ways[i], 4 * CS_SPACE_MAX), 0}, .first = INFINITY};
        cs_hierarchy_search(&level->hierarchy, &c.ray, count_crossing, &c);
        if (c.exits <= 0 && !c.first_is_exit)
            return false;
    }
    return true;
}
