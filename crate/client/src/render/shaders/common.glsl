// Comes before every shader. Places are relative to the camera. Colours stay in sRGB, so that a
// voxel in the sun has the colour that was picked for it. Alpha says how much a pixel glows.

precision highp float;
precision highp int;

uniform mat4 u_camera;
// Toward the sun or the moon, as its light falls.
uniform vec4 u_sun;
// See `Daylight`.
uniform mat4 u_day[2];
#define ZENITH u_day[0][0].rgb
#define HORIZON u_day[0][1].rgb
#define NADIR u_day[0][2].rgb
#define SUN_GLOW u_day[0][3].rgb
#define SUNLIGHT u_day[1][0].rgb
#define SKYLIGHT u_day[1][1].rgb
#define DISC u_day[1][2].xyz
#define NIGHT u_day[1][3].x
#define MOON u_day[1][3].y

#ifdef VERTEX
// For `Gl::draw_rectangle`: from (0, 0) to (1, 1).
vec2 rectangle_corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}

// Faces are numbered as in `cairn_mesher::Face`.
vec3 face_normal(uint face) {
    return vec3(equal(uvec3(face), uvec3(0, 1, 2))) - vec3(equal(uvec3(face), uvec3(3, 4, 5)));
}
#else
out vec4 o_colour;
#endif

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

// The sky without its sun and clouds, along a unit vector. Fog takes this colour too.
vec3 sky_colour(vec3 ray) {
    float haze = 1.0 - abs(ray.y);
    haze *= haze * (0.4 + 0.6 * haze * haze);
    vec3 colour = mix(ray.y > 0.0 ? ZENITH : NADIR, HORIZON, haze);
    float sunward = saturate(dot(ray, DISC));
    sunward *= sunward;
    return mix(colour, SUN_GLOW, sunward * sunward * (0.16 + 0.5 * haze));
}
