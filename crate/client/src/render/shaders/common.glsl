// Comes before every shader. Places are relative to the camera. Colours stay in sRGB, so that a
// voxel in the sun has the colour that was picked for it. Alpha says how much a pixel glows.

precision highp float;
precision highp int;

uniform mat4 u_camera;
uniform vec4 u_sun;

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
    const vec3 ZENITH = vec3(0.24, 0.50, 0.90);
    const vec3 NADIR = vec3(0.55, 0.71, 0.90);
    const vec3 HORIZON = vec3(0.80, 0.90, 0.98);
    float haze = 1.0 - abs(ray.y);
    haze *= haze * (0.4 + 0.6 * haze * haze);
    vec3 colour = mix(ray.y > 0.0 ? ZENITH : NADIR, HORIZON, haze);
    float sunward = saturate(dot(ray, u_sun.xyz));
    sunward *= sunward;
    return mix(colour, vec3(1.0, 0.96, 0.86), sunward * sunward * (0.16 + 0.5 * haze));
}
