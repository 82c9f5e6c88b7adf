// Far terrain.

varying vec3 v_place;
flat varying vec4 v_colour;
// Zero unless it is glass or water.
flat varying vec3 v_mirror;
// What lies behind its surface.
flat varying vec3 v_inside;
// The eye's place within its voxel, and how far around the centre the regions are drawn instead.
uniform vec4 u_cut;

#ifdef VERTEX
// See `cairn_mesher::far::FarSurface`.
layout(location = 0) in uvec3 a_words;
// The tile's corner at height 0, from the eye's voxel.
uniform vec4 u_origin;

void main() {
    vec3 within = vec3(a_words.x & 2047u, int(a_words.y) >> 6, a_words.x >> 11 & 2047u);
    vec3 place = within + u_origin.xyz - u_cut.xyz;
    vec3 normal = face_normal(a_words.x >> 22 & 7u);
    vec3 outward = vec3(a_words.xxx >> uvec3(25, 26, 27) & 1u) * 2.0 - 1.0;
    vec3 thinness = vec3(a_words.yxy >> uvec3(0, 28, 3) & 7u);
    // What is thin stays a pixel wide. The rest overlaps slightly, as near quads do.
    float pixel = length(place) * u_view.y * u_view.w;
    vec3 swelling = sign(thinness) * (1.1 * pixel - thinness) * 0.5;
    vec3 overlap = (1.0 - abs(normal)) * pixel * 0.05;
    // Not upward, or the walls around each tile would show through a plain.
    overlap.y *= -outward.y;
    v_place = place + outward * mix(overlap, swelling, greaterThan(swelling, vec3(0.0)));
    gl_Position = u_camera * vec4(v_place, 1.0);

    vec3 paint = vec3(a_words.zzz >> uvec3(0, 6, 12) & 63u) / 63.0;
    vec3 lamp = vec3(a_words.zzz >> uvec3(18, 22, 26) & 15u) / 15.0;
    uint form = a_words.z >> 30;
    vec3 lit = min(paint * (soft_light(normal, lamp * 0.8, 1.0) + sun_light(normal)), 0.98);
    // A box with lamps in it stands for their light on all around.
    float shine = NIGHT * max(lamp.r, max(lamp.g, lamp.b));
    lit = mix(lit, max(lit, lamp), 0.8 * shine * shine);
    v_colour = form == 2u ? vec4(min(paint * 1.04 + 0.06, 1.0), 1.0) : vec4(lit, 0.5 * shine * shine);
    v_mirror = form == 0u ? normal : vec3(0.0);
    // Water is taken to lie on sand.
    v_inside = form == 0u ? vec3(0.8, 0.73, 0.56) : paint;
    v_inside *= soft_light(vec3(0, 1, 0), vec3(0.0), 1.0) + 0.8 * sun_light(vec3(0, 1, 0));
}

#else
void main() {
    float away = distance(v_place, u_centre.xyz);
    if (away < u_cut.w || away * u_view.x > 1.0) discard;
    vec3 ray = normalize(v_place);
    vec4 colour = gl_FrontFacing ? v_colour : vec4(v_inside, 0.0);
    if (v_mirror != vec3(0.0)) {
        float grazing = 1.0 - abs(dot(ray, v_mirror));
        grazing *= grazing;
        colour.rgb = mix(colour.rgb, v_inside, saturate(v_mirror.y) * (0.34 - 0.26 * grazing));
        colour.rgb = mix(colour.rgb, sky_colour(reflect(ray, v_mirror)), 0.04 + 0.32 * grazing * grazing);
    }
    // Light pierces the haze.
    o_colour = mix(colour, vec4(sky_colour(ray), 0.0), pow(fog(v_place), 1.0 + 2.0 * colour.a));
}
#endif
