// The loader's plugin. three-vrm reads the file, so the joints and colliders are its own classes.
import { VRMSpringBoneLoaderPlugin, type VRMSpringBoneManager } from '@pixiv/three-vrm';
import type { Object3D } from 'three';
import type { GLTF, GLTFParser } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { adopt } from './adopt.js';
import { init, loadSheetEngine } from './engine.js';
import { readFileFacts } from './file.js';
import { type LoadedOptions, TasselSpringBoneManager, type TasselSpringBoneManagerOptions } from './manager.js';

type ThreeVrmOptions = NonNullable<ConstructorParameters<typeof VRMSpringBoneLoaderPlugin>[1]>;

export interface TasselSpringBonePluginOptions extends ThreeVrmOptions, Omit<TasselSpringBoneManagerOptions, 'root'> {
  /** Joins the strands of skirts, coats and capes into sheets that keep the legs inside. It loads the whole solver. */
  findSheets?: boolean;
}

export class TasselSpringBonePlugin extends VRMSpringBoneLoaderPlugin {
  constructor(
    parser: GLTFParser,
    private readonly options: TasselSpringBonePluginOptions = {},
  ) {
    super(parser, options);
  }

  override async afterRoot(gltf: GLTF): Promise<void> {
    await super.afterRoot(gltf);
    const userData = gltf.userData as { vrmSpringBoneManager: VRMSpringBoneManager | null };
    const loaded = userData.vrmSpringBoneManager;
    if (!loaded) return;

    const { findSheets, settings, units } = this.options;
    const facts = readFileFacts(this.parser.json, (await this.parser.getDependencies('node')) as Object3D[]);
    const options: LoadedOptions = {
      root: gltf.scene,
      settings,
      units,
      facts,
      joints: loaded.joints,
      adopted: adopt(loaded, gltf.scene),
    };
    if (findSheets) options.sheetEngine = await loadSheetEngine();
    else await init();

    const manager = new TasselSpringBoneManager(options);
    for (const warning of manager.warnings) console.warn(`tassel: ${warning}`);
    userData.vrmSpringBoneManager = manager;
  }
}
