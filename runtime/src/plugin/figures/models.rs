//! Loading each model once, and giving each figure an instance of its own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::asset::{AssetPath, RecursiveDependencyLoadState};
use bevy::ecs::system::SystemParam;
use bevy::gltf::GltfLoaderSettings;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;

use super::arms::Arms;
use super::playback::Playback;
use super::rig::{Clip, Rig, Skeleton};
use super::{Casting, FigureFailed, RiggedFigure, Status};
use crate::file::FileError;
use crate::profile::{ClipRole, Figure};

/// The files that figures use.
#[derive(Resource, Default)]
pub(super) struct Models(HashMap<PathBuf, File>);

struct File {
    gltf: Handle<Gltf>,
    /// `None` while it is loading.
    rig: Option<Result<Arc<Rig>, FileError>>,
    /// The clips that it was last checked for, so that ten figures don't each report the same.
    checked_for: Option<BTreeMap<ClipRole, String>>,
}

/// The child of a [`RiggedFigure`] that holds the instance of its model.
#[derive(Component)]
#[require(Playback, Arms)]
pub(super) struct Model {
    pub rig: Arc<Rig>,
    pub casting: Arc<Casting>,
    /// What `casting` was made for.
    figure: Arc<Figure>,
    /// The entities with an `AnimationPlayer`, once the instance is there.
    pub players: Vec<Entity>,
}

#[derive(SystemParam)]
pub(super) struct RigAssets<'w> {
    server: Res<'w, AssetServer>,
    gltfs: Res<'w, Assets<Gltf>>,
    scenes: Res<'w, Assets<WorldAsset>>,
    clips: Res<'w, Assets<AnimationClip>>,
    meshes: Res<'w, Assets<Mesh>>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    graphs: ResMut<'w, Assets<AnimationGraph>>,
}

impl RigAssets<'_> {
    fn open(&self, path: &Path) -> File {
        let builder = self.server.load_builder();
        let builder = builder.with_settings(|settings: &mut GltfLoaderSettings| {
            settings.load_cameras = false;
            settings.load_lights = false;
        });
        File {
            gltf: builder.load(AssetPath::from_path_buf(path.into())),
            rig: None,
            checked_for: None,
        }
    }

    /// The rig of a file or what is wrong with it, once that is known.
    fn rig_of(&mut self, file: &Handle<Gltf>) -> Option<Result<Rig, String>> {
        match self.server.get_recursive_dependency_load_state(file) {
            Some(RecursiveDependencyLoadState::Loaded) => Some(self.measure(file)),
            Some(RecursiveDependencyLoadState::Failed(error)) => Some(Err(error.to_string())),
            // A path outside the assets is refused at once.
            None => Some(Err("it must be among the assets".into())),
            Some(_) => None,
        }
    }

    fn measure(&mut self, file: &Handle<Gltf>) -> Result<Rig, String> {
        let gltf = self.gltfs.get(file).ok_or("it is not a glTF")?;
        let scene = gltf.default_scene.as_ref().or(gltf.scenes.first());
        let scene = scene.ok_or("it has no scene")?;
        let world = &self.scenes.get(scene).ok_or("it has no scene")?.world;
        let skeleton = Skeleton::of(world);
        let height = skeleton.height(world, &self.meshes, &self.bind_poses);
        if !height.is_normal() {
            return Err("it has no mesh that stands above its origin".into());
        }

        let mut graph = AnimationGraph::new();
        let mut clips = Vec::new();
        for (name, handle) in &gltf.named_animations {
            let Some(clip) = self.clips.get(handle) else {
                continue;
            };
            clips.push(Clip {
                name: name.to_string(),
                node: graph.add_clip(handle.clone(), 1.0, graph.root),
                seconds: clip.duration(),
                travel: skeleton.travel_in(clip, height),
            });
        }
        clips.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Rig {
            scene: scene.clone(),
            graph: self.graphs.add(graph),
            clips,
            height,
        })
    }
}

/// Loads the files that figures name, and lets go of those that none does.
pub(super) fn load(
    mut models: ResMut<Models>,
    mut assets: RigAssets,
    mut events: MessageReader<AssetEvent<Gltf>>,
    figures: Query<&RiggedFigure>,
) {
    let wanted: HashSet<PathBuf> = figures.iter().map(|it| it.figure.path()).collect();
    models.0.retain(|path, _| wanted.contains(path));
    let events: Vec<&AssetEvent<Gltf>> = events.read().collect();
    for path in wanted {
        let name = path.display().to_string();
        let file = models
            .0
            .entry(path)
            .or_insert_with_key(|it| assets.open(it));
        let is_reloaded = events
            .iter()
            .any(|it| it.is_loaded_with_dependencies(&file.gltf));
        if file.rig.is_none() || is_reloaded {
            file.checked_for = None;
            let rig = assets.rig_of(&file.gltf);
            file.rig = rig.map(|rig| rig.map(Arc::new).map_err(|it| FileError::new(name, it)));
        }
    }
}

/// Gives each figure the model that it names, and takes away any other.
pub(super) fn sync(
    mut commands: Commands,
    mut files: ResMut<Models>,
    mut figures: Query<(Entity, &mut RiggedFigure)>,
    models: Query<(Entity, &Model, &ChildOf)>,
    mut failures: MessageWriter<FigureFailed>,
) {
    let mut current = HashSet::new();
    for (entity, model, parent) in &models {
        let figure = figures.get(parent.parent()).map(|(_, it)| &it.figure);
        if figure.is_ok_and(|figure| model.is_of(figure, &files)) {
            current.insert(parent.parent());
        } else {
            commands.entity(entity).try_despawn();
        }
    }
    for (entity, mut rigged) in &mut figures {
        let path = rigged.figure.path();
        let Some(file) = files
            .0
            .get_mut(&path)
            .filter(|_| !current.contains(&entity))
        else {
            continue;
        };
        let mut errors = Vec::new();
        rigged.status = match &file.rig {
            None => Status::Loading,
            Some(Err(error)) => {
                errors.push(error.clone());
                Status::Failed
            }
            Some(Ok(rig)) => {
                let model = Model::new(rig.clone(), rigged.figure.clone());
                let casting = model.casting.clone();
                let mistakes = casting.mistakes.iter();
                errors.extend(mistakes.map(|cause| FileError::new(path.display(), cause)));
                let scene = WorldAssetRoot(rig.scene.clone());
                commands.spawn((ChildOf(entity), Name::new("Model"), model, scene));
                Status::Shown(casting)
            }
        };
        if file.checked_for.as_ref() != Some(&rigged.figure.clips) {
            file.checked_for = Some(rigged.figure.clips.clone());
            for error in errors {
                warn!("{error}");
                failures.write(FigureFailed { error });
            }
        }
    }
}

impl Model {
    fn new(rig: Arc<Rig>, figure: Arc<Figure>) -> Self {
        let names = rig.clips.iter().map(|clip| clip.name.clone());
        Self {
            casting: Arc::new(Casting::new(&figure, names.collect())),
            rig,
            figure,
            players: Vec::new(),
        }
    }

    fn is_of(&self, figure: &Figure, files: &Models) -> bool {
        let rig = files.0.get(&figure.path()).and_then(|it| it.rig.as_ref());
        let is_same_rig = matches!(rig, Some(Ok(rig)) if Arc::ptr_eq(rig, &self.rig));
        is_same_rig && self.figure.clips == figure.clips
    }
}

/// Finds the animation players and the arms of an instance that has just been spawned.
pub(super) fn connect(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    mut models: Query<(&mut Model, &mut Arms)>,
    children: Query<&Children>,
    joints: Query<(&Name, &ChildOf), Without<Mesh3d>>,
    players: Query<(), With<AnimationPlayer>>,
) {
    let Ok((mut model, mut arms)) = models.get_mut(ready.entity) else {
        return;
    };
    let nodes: Vec<Entity> = children.iter_descendants(ready.entity).collect();
    *arms = Arms::among(&nodes, &joints);
    model.players = nodes
        .into_iter()
        .filter(|it| players.contains(*it))
        .collect();
    for &player in &model.players {
        let graph = AnimationGraphHandle(model.rig.graph.clone());
        commands.entity(player).try_insert(graph);
    }
}
