// Marks the pixels of what is selected. Only the alpha is written.
@fragment
fn fragment() -> @location(0) vec4<f32> {
    return vec4(0.0);
}
