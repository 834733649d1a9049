//! Draco and meshopt. What they hold is unpacked into buffers of its own, and the file is then read
//! like a plain one.

use draco_gltf::meshopt::decode_buffer_view;
use draco_gltf::{
    DecodeLimits, DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue, MeshoptFilter,
    MeshoptMode, PackedGeometry,
};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Source, item, mesh};
use crate::file::FileError;
use crate::level::limits::{FILE_BYTES, TRIANGLES};

const DRACO: &str = "KHR_draco_mesh_compression";
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const EXTENSIONS: [&str; 3] = [DRACO, MESHOPT[0], MESHOPT[1]];

/// Nothing real unpacks to more than this many times its size, so a damaged count is refused before
/// it is allocated.
const MAX_GROWTH: u64 = 2000;

/// Where a buffer view's packed bytes are, and how they are packed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meshopt {
    buffer: Index<json::Buffer>,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

struct Unpacker<'a, 'b> {
    source: &'a mut Source<'b>,
    /// How many more bytes may be unpacked.
    allowance: u64,
}

fn meshopt_among(extensions: &Map<String, Value>) -> Option<&Value> {
    MESHOPT.iter().find_map(|name| extensions.get(*name))
}

/// Whether a buffer is only for readers that can't unpack meshopt. It need not exist.
pub(super) fn is_fallback(buffer: &json::Buffer) -> bool {
    let extensions = buffer.extensions.as_ref();
    let meshopt = extensions.and_then(|all| meshopt_among(&all.others));
    meshopt.is_some_and(|meshopt| meshopt["fallback"] == true)
}

/// Unpacks all that is compressed in a file.
pub(super) fn unpack(source: &mut Source) -> Result<(), FileError> {
    let packed: usize = source.buffers.iter().map(Vec::len).sum();
    let mut unpacker = Unpacker {
        source,
        allowance: (packed as u64 * MAX_GROWTH).min(FILE_BYTES),
    };
    let unreadable = |cause: String| format!("its compressed geometry is unreadable: {cause}");
    for view in 0..unpacker.source.root.buffer_views.len() {
        if let Err(cause) = unpacker.unpack_view(view) {
            let cause = unreadable(cause);
            return Err(unpacker.source.error("buffer view", view, None, cause));
        }
    }
    for mesh in 0..unpacker.source.root.meshes.len() {
        let mut primitives = std::mem::take(&mut unpacker.source.root.meshes[mesh].primitives);
        for primitive in &mut primitives {
            if let Err(cause) = unpacker.unpack_primitive(primitive) {
                return Err(unpacker.source.mesh_error(mesh, unreadable(cause)));
            }
        }
        unpacker.source.root.meshes[mesh].primitives = primitives;
    }
    Ok(())
}

impl Unpacker<'_, '_> {
    /// Takes bytes from the allowance, before they are allocated.
    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        let Some(left) = self.allowance.checked_sub(bytes as u64) else {
            let mebibytes = FILE_BYTES >> 20;
            return Err(format!(
                "it would unpack to over {MAX_GROWTH} times its size, or over {mebibytes} MiB"
            ));
        };
        self.allowance = left;
        Ok(())
    }

    /// Adds a buffer, and gives a view of all of it.
    fn add_buffer(&mut self, bytes: Vec<u8>) -> json::buffer::View {
        let view = json::buffer::View {
            buffer: Index::new(self.source.buffers.len() as u32),
            byte_length: bytes.len().into(),
            byte_offset: None,
            byte_stride: None,
            name: None,
            target: None,
            extensions: None,
            extras: None,
        };
        self.source.buffers.push(bytes);
        view
    }

    /// Points a buffer view at a new buffer for what its meshopt stream holds, if it has one.
    fn unpack_view(&mut self, index: usize) -> Result<(), String> {
        let view = &self.source.root.buffer_views[index];
        let byte_stride = view.byte_stride;
        let extensions = view.extensions.as_ref();
        let Some(meshopt) = extensions.and_then(|all| meshopt_among(&all.others)) else {
            return Ok(());
        };
        let meshopt = Meshopt::deserialize(meshopt).map_err(|error| error.to_string())?;
        let length = meshopt.count.saturating_mul(meshopt.byte_stride);
        self.spend(length)?;
        let packed = self
            .source
            .buffer_bytes(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)
            .ok_or("it reaches past the end of its buffer")?;
        let mut bytes = vec![0; length];
        meshopt
            .decode(packed, &mut bytes)
            .map_err(|error| error.to_string())?;
        self.source.root.buffer_views[index] = json::buffer::View {
            byte_stride,
            ..self.add_buffer(bytes)
        };
        Ok(())
    }

    /// Points a primitive at new accessors for what its Draco stream holds. Its other attributes
    /// stay as they are.
    fn unpack_primitive(&mut self, primitive: &mut Primitive) -> Result<(), String> {
        let extensions = primitive.extensions.as_ref();
        let draco = extensions.and_then(|all| all.others.get(DRACO));
        let Some(draco) = draco.filter(|_| mesh::triangle_source(primitive).is_some()) else {
            return Ok(());
        };
        let geometry = self.decode_draco(primitive, draco)?;
        for (semantic, index) in &mut primitive.attributes {
            let Valid(semantic) = semantic else {
                continue;
            };
            let name = Semantic::to_string(semantic);
            let mut attributes = geometry.attributes().iter();
            let Some(attribute) = attributes.find(|attribute| attribute.semantic() == name) else {
                continue;
            };
            let declared = item(&self.source.root.accessors, *index, "accessor")?;
            let sparse = declared.sparse.clone();
            let shape = match attribute.components() {
                1 => "SCALAR".into(),
                components => format!("VEC{components}"),
            };
            let fields = json!({
                "componentType": attribute.component_type().to_gltf(),
                "count": attribute.count(),
                "type": shape,
                "normalized": attribute.normalized(),
            });
            *index = self.add_accessor(attribute.bytes(), &fields)?;
            self.source.root.accessors[index.value()].sparse = sparse;
        }
        if let Some(indices) = geometry.indices() {
            let fields = json!({
                "componentType": indices.component_type().to_gltf(),
                "count": indices.count(),
                "type": "SCALAR",
            });
            primitive.indices = Some(self.add_accessor(indices.bytes(), &fields)?);
            primitive.mode = Valid(Mode::Triangles);
        }
        Ok(())
    }

    fn decode_draco(&self, primitive: &Primitive, draco: &Value) -> Result<PackedGeometry, String> {
        let limits = DecodeLimits::default()
            .with_max_faces(self.allowance.min(TRIANGLES as u64))
            .with_max_points(self.allowance)
            .with_max_decoded_bytes(self.allowance);
        let mut contract = DracoPrimitiveContract::new().with_limits(limits);
        for (semantic, index) in &primitive.attributes {
            let accessor = item(&self.source.root.accessors, *index, "accessor")?;
            if let Valid(semantic) = semantic {
                let name = Semantic::to_string(semantic);
                contract = contract.with_attribute(name, accessor.count.0, accessor.normalized);
            }
        }
        let view = Index::deserialize(&draco["bufferView"]).map_err(|error| error.to_string())?;
        let stream = self.source.view_bytes(view)?;
        // The decoder has a JSON type of its own.
        let json = JsonValue::parse(draco.to_string().as_bytes())?;
        DracoPrimitiveExtension::from_json(&json)
            .and_then(|extension| extension.decode(stream, &contract))
            .map_err(|error| error.to_string())
    }

    fn add_accessor(&mut self, bytes: &[u8], fields: &Value) -> Result<Index<Accessor>, String> {
        self.spend(bytes.len())?;
        let view = self.add_buffer(bytes.to_vec());
        let root = &mut self.source.root;
        let mut accessor: Accessor =
            serde_json::from_str(&fields.to_string()).map_err(|error| error.to_string())?;
        accessor.buffer_view = Some(root.push(view));
        Ok(root.push(accessor))
    }
}

impl Meshopt {
    fn decode(&self, packed: &[u8], unpacked: &mut [u8]) -> Result<(), draco_gltf::GltfError> {
        let mode = MeshoptMode::from_name(&self.mode)?;
        let filter = MeshoptFilter::from_name(self.filter.as_deref().unwrap_or("NONE"))?;
        decode_buffer_view(unpacked, packed, mode, filter, self.count, self.byte_stride)
    }
}
