using UnityEngine;

// Tells materials where the head is, and which way it looks. Put it on a child of the head bone, at
// the head's centre, turned so that its +Z points out of the face and its +Y up.
[ExecuteAlways]
[DefaultExecutionOrder(30000)] // after whatever turns the head
public class HeadAxes : MonoBehaviour
{
    [Tooltip("Each copy of the character follows its own head.")]
    public Renderer[] renderers = new Renderer[0];

    [Tooltip("Or else one material, for all that share it.")]
    public Material faceMaterial;

    MaterialPropertyBlock block;

    void LateUpdate()
    {
        if (faceMaterial != null)
        {
            faceMaterial.SetVector("_HeadForward", transform.forward);
            faceMaterial.SetVector("_HeadLeft", -transform.right);
            faceMaterial.SetVector("_HeadCentre", transform.position);
        }
        block = block ?? new MaterialPropertyBlock();
        foreach (Renderer shown in renderers)
        {
            if (shown != null)
            {
                shown.GetPropertyBlock(block);
                block.SetVector("_HeadForward", transform.forward);
                block.SetVector("_HeadLeft", -transform.right);
                block.SetVector("_HeadCentre", transform.position);
                shown.SetPropertyBlock(block);
            }
        }
    }
}
