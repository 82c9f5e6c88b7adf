// The faces of voxels, in one of three passes: OPAQUE, GLASS or SHADOW.
// A ghost is OPAQUE with REMOVAL, the colour that it has for what is to go away.

#ifndef SHADOW
varying vec3 v_place;
varying vec3 v_in_shadow_map;
// In voxels, along the face.
varying vec2 v_surface;
varying float v_occlusion;
flat varying vec4 v_colour;
varying vec3 v_soft_light;
varying vec3 v_sun_light;
// Below 0 for a plain colour.
flat varying float v_tile;
flat varying uint v_layer;
#endif
#ifdef GLASS
flat varying vec3 v_normal;
// How much of the sky there is to mirror.
varying float v_sky;
#endif

#ifdef VERTEX
// See `cairn_mesher::Surface`.
layout(location = 0) in uvec3 a_words;
// The region's lowest corner: from the camera, and within the repeat of the patterns.
uniform vec4 u_origin;
uniform vec4 u_pattern;

void main() {
    vec3 within = vec3(a_words.xxx >> uvec3(0, 10, 20) & 1023u) / 16.0;
    vec3 place = u_origin.xyz + within;
#ifndef SHADOW
    vec3 normal = normalize(vec3(uvec3(a_words.z >> 26 & 31u) / uvec3(1, 3, 9) % 3u) - 1.0);
    vec3 across = normal.x == 0.0 ? vec3(1, 0, 0) : vec3(0, 0, 1);
    vec3 up = abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(0, 0, 1);
    vec3 pattern = u_pattern.xyz + within;
#ifdef OPAQUE
    // Merged quads meet at T-junctions, where rounding opens pinholes. A slight overlap shuts them.
    vec2 outward = vec2(a_words.x >> 30 & 1u, a_words.x >> 31) * 2.0 - 1.0;
    vec3 overlap = (across * outward.x + up * outward.y) * length(place) * u_view.y * 0.15;
    place += overlap;
    pattern += overlap;
#else
    v_normal = normal;
#endif
    v_place = place;
    v_in_shadow_map = shadow_place(place, normal, FINE == 1 ? 1.7 : 1.2);
    v_surface = vec2(dot(pattern, across), dot(pattern, up));
    v_surface = a_words.z >> 31 == 1u ? v_surface.yx : v_surface;
    v_layer = uint(dot(pattern - normal * 0.5, abs(normal)));
    v_occlusion = float(a_words.z >> 24 & 3u) / 3.0;
    v_colour = vec4(vec3(a_words.yyy >> uvec3(16, 8, 0) & 255u) / 255.0, a_words.y >> 31);
    v_tile = float(a_words.y >> 24 & 127u) - 1.0;
    vec4 light = vec4(a_words.zzzz >> uvec4(0, 6, 12, 18) & 63u) / vec4(60, 60, 60, 48);
    v_soft_light = soft_light(normal, light.rgb, light.a);
    // The shadow map does not reach far, but where the sky does not get in, nor does the sun.
    v_sun_light = sun_light(normal) * saturate(light.a * 2.5);
#ifdef GLASS
    v_sky = light.a;
#endif
#endif
#ifdef REMOVAL
    v_colour.a = float((a_words.y & 0x7fffffffu) == REMOVAL);
    // In front of the world's own faces, where it has the same ones.
    place *= 0.997;
#endif
    gl_Position = u_camera * vec4(place, 1.0);
}

#elif defined(SHADOW)
void main() {}

#else
// Two numbers from -1 to 1 for a cell of this face's plane.
vec2 random(vec2 cell) {
    uvec2 at = uvec2(ivec2(floor(cell)));
    uint bits = at.x * 0x9e3779b1u ^ at.y * 0x85ebca77u ^ v_layer * 0xc2b2ae3du;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return vec2(ivec2(bits >> 24, bits >> 16 & 255u)) / 127.5 - 1.0;
}

// From -1 to 1 and back, once a unit.
vec2 wave(vec2 phase) {
    vec2 ramp = abs(fract(phase) * 2.0 - 1.0);
    return ramp * ramp * (6.0 - 4.0 * ramp) - 1.0;
}

// 1 within `width` of a voxel's edge. It fades once that is less than a pixel.
float rim(vec2 pixel, float width) {
    vec2 inside = 0.5 - abs(fract(v_surface) - 0.5);
    vec2 cover = clamp((width - inside) / pixel + 0.5, 0.0, 1.0);
    cover *= min(vec2(1.0), 2.0 * width / pixel);
    return max(cover.x, cover.y);
}

uniform mediump sampler2DArray u_tiles;

// The colour of a block's material. Its texels are squares, with edges one pixel soft.
vec3 patterned(vec2 pixel) {
    vec2 texel = v_surface * 16.0;
    vec2 seam = floor(texel + 0.5);
    texel = seam + clamp((texel - seam) / min(pixel * 16.0, 1.0), -0.5, 0.5);
#if FINE
    vec4 ink = textureGrad(u_tiles, vec3(texel / 32.0, v_tile), dFdx(v_surface) * 0.5, dFdy(v_surface) * 0.5);
#else
    vec4 ink = textureLod(u_tiles, vec3(texel / 32.0, v_tile), log2(8.0 * (pixel.x + pixel.y)) - 0.3);
#endif
    return ink.rgb + v_colour.rgb * ink.a * (255.0 / 128.0);
}

#ifdef REMOVAL
// How opaque it is.
uniform vec4 u_ghost;

// It has its own light, so that it shows at night and past the fog.
void main() {
    vec2 pixel = fwidth(v_surface) + 1e-5;
    vec3 colour = v_tile < 0.0 ? v_colour.rgb : patterned(pixel);
    vec3 light = v_soft_light + v_sun_light;
    colour *= min(light + max(0.0, 0.5 - light.g), 1.0) * (1.0 - 0.4 * v_occlusion);
    colour = mix(colour, vec3(0.6, 0.9, 1.0), 0.1 + 0.5 * rim(pixel, 0.03));
    float stripe = step(0.5, fract(v_surface.x + v_surface.y));
    o_colour = mix(vec4(colour, 1.0), vec4(v_colour.rgb, 1.0) * (0.45 + 0.5 * stripe), v_colour.a) * u_ghost.a;
}

#elif defined(OPAQUE)
// What livens up a plain colour.
vec3 mottling(vec2 pixel) {
    // Each pattern fades out before it is fine enough to shimmer.
    float blur = max(pixel.x, pixel.y);
    vec2 speck = random(v_surface) * saturate(1.3 - blur);
    float grain = random(v_surface * 4.0).x * saturate(1.2 - blur * 5.0);
    vec2 cell = floor(v_surface);
    vec2 drift = wave(cell / 32.0 + 0.3 * wave(cell.yx * (5.0 / 256.0)));
    // Mottling that livens up grass would look like dirt on a white wall.
    float mottle = 1.2 - 0.85 * v_colour.b;
    float warmth = (0.02 * speck.y + 0.05 * drift.x * drift.y) * mottle * mottle;
    float tone = 1.0 + (0.03 * speck.x + 0.028 * grain) * mottle - 0.07 * rim(pixel, 0.016);
    return tone + warmth * vec3(1.6, 0.6, -0.4);
}

// A plain lamp is hottest in the middle of each face.
vec3 plain_lamp(vec2 pixel) {
    vec2 off_centre = fract(v_surface) - 0.5;
    vec2 heat = 1.0 - 4.0 * off_centre * off_centre;
    float core = mix(0.4, heat.x * heat.y, saturate(1.5 - max(pixel.x, pixel.y) * 3.0));
    return v_colour.rgb * (0.94 + 0.25 * core) + 0.36 * core * core;
}

void main() {
    float away = length(v_place);
    vec2 pixel = fwidth(v_surface) + 1e-5;
    float open = 1.0 - v_occlusion * (0.3 + 0.3 * v_occlusion);
    vec3 light = v_soft_light + v_sun_light * sunshine(v_in_shadow_map, v_place);
    vec3 lit, lamp;
    if (v_tile < 0.0) {
        lit = min(v_colour.rgb * light, 0.98) * mottling(pixel) * open;
        lamp = plain_lamp(pixel);
    } else {
        vec3 colour = patterned(pixel);
        // The pattern is kept where the light would burn it out.
        lit = colour * min(light, 0.97 / max(v_colour.rgb, 0.5)) * open;
        lamp = colour;
    }

    vec4 colour = vec4(mix(lit, min(lamp, 1.0), v_colour.a), v_colour.a);
    o_colour = mix(colour, vec4(sky_colour(v_place / away), 0.0), fog(v_place));
}

#else
void main() {
    float away = length(v_place);
    vec3 ray = v_place / away;
    vec2 pixel = fwidth(v_surface) + 1e-5;
    float detail = saturate(1.0 - max(pixel.x, pixel.y));
    float level = saturate(v_normal.y);

    // Tops ripple, so that a sheet of glass passes for water. Sides have a pane's streaks.
    vec2 spot = (floor(v_surface * 4.0) + 0.5) / 4.0;
    vec2 ripple = wave(spot * vec2(0.25, 0.375) + 0.4 * wave(spot.yx * vec2(0.1875, 0.125)));
    vec3 normal = normalize(v_normal + vec3(ripple.x, 0.0, ripple.y) * 0.045 * level * detail);
    float slant = fract((v_surface.x - v_surface.y) * 0.5);
    vec2 streaks = clamp((vec2(0.045, 0.014) - abs(slant - vec2(0.1, 0.2))) / pixel.x, 0.0, 1.0);
    float crest = saturate(ripple.x * ripple.y * 4.0 - 2.6);
    float gleam = mix(0.3 * (streaks.x + streaks.y), 0.2 * crest, level) * detail;
    gleam += rim(pixel, 0.04) * mix(0.6, 0.07, level);
    bool is_water = v_tile == float(WATER);
    gleam = is_water ? 0.2 * crest * detail : v_tile < 0.0 ? gleam : 0.55 * gleam;
    // A window must be clear enough to look through, and water must not.
    float body = is_water ? 0.62 : v_tile < 0.0 ? 0.52 : v_tile == float(CLEAR) ? 0.26 : 0.7;

    float sun = sunshine(v_in_shadow_map, v_place);
    vec3 light = v_soft_light + v_sun_light * sun;
    float grazing = 1.0 - saturate(-dot(ray, normal));
    grazing *= grazing;
    vec3 bounce = reflect(ray, normal);
    float glint = saturate(dot(bounce, u_sun.xyz) * 160.0 - 159.0) * sun * v_sky;

    vec3 own = v_tile < 0.0 ? v_colour.rgb : patterned(pixel);
    vec4 colour = vec4(own * light, 1.0) * min(body + 0.08 * level + 0.32 * grazing, 1.0);
    colour = mix(colour, vec4(sky_colour(bounce), 1.0), (0.04 + 0.32 * grazing * grazing) * v_sky);
    colour = mix(colour, vec4(mix(v_colour.rgb, vec3(1.0), 0.75) * light, 1.0), gleam);
    colour = mix(colour, vec4(1.0, 0.98, 0.9, 1.0), glint * glint * 0.8);
    o_colour = mix(colour, vec4(sky_colour(ray), 1.0) * colour.a, fog(v_place));
}
#endif
#endif
