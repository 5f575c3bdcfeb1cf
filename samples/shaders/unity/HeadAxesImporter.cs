#if UNITY_EDITOR
using UnityEditor;
using UnityEngine;

// Puts HeadAxes on the head of an exported model as Unity imports it. Each export has these two
// classes in a namespace of its own, which its model's .meta file names.
public class HeadAxesImporter : AssetPostprocessor
{
    void OnPostprocessModel(GameObject model)
    {
        if (assetImporter.userData != typeof(HeadAxes).Namespace)
        {
            return;
        }
        foreach (Transform node in model.GetComponentsInChildren<Transform>(true))
        {
            if (node.name == "toonbake-head")
            {
                node.gameObject.AddComponent<HeadAxes>().renderers = model.GetComponentsInChildren<Renderer>(true);
            }
        }
    }
}
#endif
