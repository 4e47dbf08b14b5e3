/* Enumerations with names that people type. A value is its position, so rows are only appended. */
#ifndef CS_CHOICES_H
#define CS_CHOICES_H

/* clang-format off */
#define CS_BONES(X) X(BONE_HEAD, head) X(BONE_NECK, neck) X(BONE_CHEST, chest) X(BONE_HIPS, hips) \
    X(BONE_ROOT, root) X(BONE_LEFT_HAND, left_hand) X(BONE_RIGHT_HAND, right_hand) \
    X(BONE_LEFT_FOOT, left_foot) X(BONE_RIGHT_FOOT, right_foot)
#define CS_MODES(X) X(MODE_BODY, body) X(MODE_WORLD, world) X(MODE_TURRET, turret) \
    X(MODE_RAIL, rail) X(MODE_CHASE, chase) X(MODE_TOWARD, toward) X(MODE_EYE, eye)
#define CS_FITS(X) X(FIT_NONE, none) X(FIT_MOVE, move) X(FIT_ZOOM, zoom)
#define CS_STYLES(X) X(STYLE_PULL, pull) X(STYLE_STEER, steer)
#define CS_EASES(X) X(EASE_SMOOTH, smooth) X(EASE_LINEAR, linear) X(EASE_IN, in) X(EASE_OUT, out)
#define CS_ROLES(X) X(ROLE_VIEWER, viewer) X(ROLE_OPERATOR, operator) X(ROLE_DIRECTOR, director)
/* clang-format on */

#define CS_CHOICE_ENUM(NAME, name) CS_##NAME,
typedef enum { CS_BONES(CS_CHOICE_ENUM) CS_BONE_COUNT } cs_bone;
typedef enum { CS_MODES(CS_CHOICE_ENUM) CS_MODE_COUNT } cs_mode;
typedef enum { CS_FITS(CS_CHOICE_ENUM) CS_FIT_COUNT } cs_fit;
typedef enum { CS_STYLES(CS_CHOICE_ENUM) CS_STYLE_COUNT } cs_avoid_style;
typedef enum { CS_EASES(CS_CHOICE_ENUM) CS_EASE_COUNT } cs_ease;
typedef enum { CS_ROLES(CS_CHOICE_ENUM) CS_ROLE_COUNT } cs_role;

/* Each ends with NULL. */
extern const char *const cs_bone_names[];
extern const char *const cs_mode_names[];
extern const char *const cs_fit_names[];
extern const char *const cs_style_names[];
extern const char *const cs_ease_names[];
extern const char *const cs_role_names[];

#endif
